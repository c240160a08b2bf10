import type { PersonChange } from '../../src/protocol/events.ts';

export function PersonChanged({ change, name }: { change: PersonChange; name: string }) {
  const words = {
    requested: 'A person has been asked to join.',
    joined: 'You are now talking with a person.',
    released: `The person has left. You are back with ${name}.`,
    vanished: `The person is no longer here. You are back with ${name}.`,
    nobody_came: `Nobody is free just now. ${name} can go on helping.`,
  };
  return <p class="hint">{words[change]}</p>;
}

/** The presenter's voice says it, so only this tells the visitor whose words they are. */
export function PersonText({ text }: { text: string }) {
  return (
    <>
      <p class="hint">Member of staff</p>
      <p class="text" dir="auto">
        {text}
      </p>
    </>
  );
}
