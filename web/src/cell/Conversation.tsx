import { useComputed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { fixed } from "../ui/format";
import { isRefusal, order, report } from "./report";

function send(event: SubmitEvent) {
  event.preventDefault();
  const input = (event.currentTarget as HTMLFormElement).querySelector("input");
  if (!input?.value.trim()) return;
  order({ command: input.value });
  input.value = "";
}

export function Conversation() {
  const latest = useComputed(() => JSON.stringify(report.value?.conversation.at(-1))).value;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => void (latest && list.current?.scrollTo(0, list.current.scrollHeight)), [latest]);
  return (
    <section class="conversation" aria-label="Dashboard">
      <h2 data-tip="It asks the mode, the safety status and the program's state each second. Only changes are shown.">
        Dashboard
      </h2>
      <ol ref={list} aria-label="Conversation">
        {report.peek()?.conversation.map(({ number, time, question, reply, kind }) => (
          <li key={number} class={isRefusal(reply) ? "refused" : kind}>
            <time>{fixed(time, 1)}</time>
            <span>
              <b>{question}</b> {kind === "refused" ? "not sent:" : "→"} {reply}
            </span>
          </li>
        ))}
      </ol>
      <form class="entry" onSubmit={send}>
        <input
          aria-label="Command"
          data-tip="Any dashboard command. Enter sends it, if the cell's rules allow."
          placeholder="Type a command, such as robotmode"
          autocomplete="off"
          spellcheck={false}
        />
      </form>
    </section>
  );
}
