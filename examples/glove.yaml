# A device on UDP that teaches the arm: vrobot run arm --world desk --udp examples/glove.yaml, and python examples/glove.py
vrobot: 1
udp:
  name: Glove
  port: 9870
  receive:
    - {name: turn, safe: 0}
    - {name: bend, safe: 0}
  send: [shoulder]
  connections:
    - {output: Glove.turn, input: Turntable.position, min: -90, max: 90}
    - {output: Glove.bend, input: Shoulder.position, gain: 0.5}
    - {output: Shoulder.position, input: Glove.shoulder}
