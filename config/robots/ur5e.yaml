# A six-axis arm with the kinematics and the frames of a Universal Robots UR5e, a gripper, and a controller.
# Bare numbers are millimetres and degrees. The controller's base frame is base_link turned half round, as on the real one.
vrobot: 1
robot:
  name: ur5e
  footprint_radius: 80
  parts:
    - name: Base
      joint: {rotation: [0, 0, 180]}
      shape: {type: cylinder, diameter: 150, length: 24, offset: [0, 0, 12], color: "#3a3f47"}
      shapes:
        - {type: cylinder, diameter: 118, length: 76, offset: [0, 0, 62], color: "#c9ced6"}
    - name: Shoulder
      parent: Base
      frame: shoulder_link
      joint_name: shoulder_pan_joint
      joint: {type: revolute, position: [0, 0, 162.5], home: 160, min: -360, max: 360, top_speed: 180}
      shape: {type: cylinder, diameter: 118, length: 124, color: "#6fa8d6"}
      shapes:
        - {type: cylinder, diameter: 114, length: 78, offset: [0, -39, 0], rotation: [90, 0, 0], color: "#c9ced6"}
    - name: Upper Arm
      parent: Shoulder
      frame: upper_arm_link
      joint_name: shoulder_lift_joint
      joint: {type: revolute, rotation: [90, 0, 0], home: -90, min: -360, max: 360, top_speed: 180}
      shape: {type: cylinder, diameter: 86, length: 425, offset: [-212.5, 0, 138], rotation: [0, 90, 0], color: "#c9ced6"}
      shapes:
        - {type: cylinder, diameter: 118, length: 124, offset: [0, 0, 140], color: "#6fa8d6"}
        - {type: cylinder, diameter: 118, length: 124, offset: [-425, 0, 140], color: "#6fa8d6"}
    - name: Forearm
      parent: Upper Arm
      frame: forearm_link
      joint_name: elbow_joint
      joint: {type: revolute, position: [-425, 0, 0], home: 90, min: -360, max: 360, top_speed: 180}
      shape: {type: cylinder, diameter: 74, length: 392, offset: [-196, 0, 7], rotation: [0, 90, 0], color: "#c9ced6"}
      shapes:
        - {type: cylinder, diameter: 114, length: 116, offset: [0, 0, 20], color: "#c9ced6"}
        - {type: cylinder, diameter: 78, length: 112, offset: [-392.2, 0, 12], color: "#6fa8d6"}
    - name: Wrist 1
      parent: Forearm
      frame: wrist_1_link
      joint_name: wrist_1_joint
      joint: {type: revolute, position: [-392.2, 0, 133.3], home: -90, min: -360, max: 360, top_speed: 180}
      shape: {type: cylinder, diameter: 78, length: 108, rotation: [90, 0, 0], color: "#6fa8d6"}
      shapes:
        - {type: cylinder, diameter: 74, length: 66, offset: [0, 0, -33], color: "#c9ced6"}
    - name: Wrist 2
      parent: Wrist 1
      frame: wrist_2_link
      joint_name: wrist_2_joint
      joint: {type: revolute, position: [0, -99.7, 0], rotation: [90, 0, 0], home: -90, min: -360, max: 360, top_speed: 180}
      shape: {type: cylinder, diameter: 78, length: 108, rotation: [90, 0, 0], color: "#6fa8d6"}
      shapes:
        - {type: cylinder, diameter: 74, length: 46, offset: [0, 0, -23], color: "#c9ced6"}
    - name: Wrist 3
      parent: Wrist 2
      frame: wrist_3_link
      joint_name: wrist_3_joint
      joint: {type: revolute, position: [0, 99.6, 0], rotation: [-90, 0, 0], min: -360, max: 360, top_speed: 180}
      shape: {type: cylinder, diameter: 72, length: 46, offset: [0, 0, -23], color: "#c9ced6"}
    - name: Flange                         # ROS-Industrial's frame for attachments, with +X out
      parent: Wrist 3
      joint: {rotation: [0, -90, -90]}
    - name: Tool                           # the frame that the controller reports, with +Z out
      parent: Wrist 3
      frame: tool0
      shape: {type: box, size: [40, 100, 26], offset: [0, 0, 13], color: "#3a3f47"}
    - name: Left Finger                    # open at 1, and closed on a 50 mm part at 180
      parent: Tool
      joint: {type: prismatic, position: [0, 44, 26], axis: -y, min: 0, max: 15, top_speed: 60}
      shape: {type: box, size: [24, 8, 40], offset: [0, 0, 20], color: "#f5a623"}
      drive: {type: servo, port: V0, calibration: [[1, 0], [180, 15]]}
    - name: Right Finger
      parent: Tool
      joint: {type: prismatic, position: [0, -44, 26], axis: +y, min: 0, max: 15, top_speed: 60}
      shape: {type: box, size: [24, 8, 40], offset: [0, 0, 20], color: "#f5a623"}
      drive: {type: servo, port: V0, calibration: [[1, 0], [180, 15]]}
  devices:
    - name: Controller
      type: ur_controller
      part: Base
      joints: [Shoulder, Upper Arm, Forearm, Wrist 1, Wrist 2, Wrist 3]
      tool: Tool
      gripper: Gripper
      collision_button: Collision
      guard_door: Guard Door
      safety_zone: 1 m
    - {name: Gripper, type: gripper, part: Tool, position: [0, 0, 60], size: [24, 80, 12], port: V0}
    - {name: Collision, type: button, part: Base, position: [-68, 20, 24], port: D0}
    - {name: Guard Door, type: button, part: Base, position: [-68, -20, 24], port: D1}
