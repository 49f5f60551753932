import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Question {
  title: string;
  text: string;
  list?: string[];
  /** A line to type, with what is wrong with the last try. */
  input?: { label: string; value: string; ending: string; problem?: string };
  /** The way out, which changes nothing. */
  decline: string;
  /** Labels and tips. The last is the main one. */
  answers: Array<[label: string, tip: string]>;
  destroys?: boolean;
}

interface Reply {
  answer: string;
  typed: string;
}

const asking = signal<{ question: Question; resolve(reply: Reply | null): void } | null>(null);

export function ask(question: Question): Promise<Reply | null> {
  asking.value?.resolve(null);
  return new Promise((resolve) => {
    asking.value = { question, resolve };
  });
}

export function Dialogs() {
  const dialog = useRef<HTMLDialogElement>(null);
  const input = useRef<HTMLInputElement>(null);
  const current = asking.value;
  useLayoutEffect(() => {
    dialog.current?.showModal();
    input.current?.select();
  }, [current]);
  if (!current) return null;

  const { question, resolve } = current;
  const close = (answer?: string) => {
    dialog.current?.close();
    asking.value = null;
    resolve(answer ? { answer, typed: input.current?.value ?? "" } : null);
  };
  const main = question.answers.at(-1)?.[0];
  return (
    <dialog ref={dialog} aria-label={question.title} onCancel={() => close()}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          close(main);
        }}
      >
        <h2>{question.title}</h2>
        <p>{question.text}</p>
        {question.list && question.list.length > 0 && (
          <ul>
            {question.list.map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        )}
        {question.input && (
          <label class="entry" data-tip="Letters, digits, spaces, dots and dashes. Typical: my_robot.">
            <input ref={input} aria-label={question.input.label} defaultValue={question.input.value} required />
            <span class="unit">{question.input.ending}</span>
          </label>
        )}
        {question.input?.problem && <p class="note mistake">{question.input.problem}</p>}
        <footer>
          <button type="button" class="button" data-tip="Change nothing (Escape)." onClick={() => close()}>
            {question.decline}
          </button>
          {question.answers.map(([label, tip]) =>
            label === main ? (
              <button
                key={label}
                type="submit"
                class={`button ${question.destroys ? "danger" : "primary"}`}
                data-tip={tip}
              >
                {label}
              </button>
            ) : (
              <button key={label} type="button" class="button" data-tip={tip} onClick={() => close(label)}>
                {label}
              </button>
            ),
          )}
        </footer>
      </form>
    </dialog>
  );
}
