import { choicesIn, fieldsOf } from '../grammar/shape.ts';
import type { ListedTool } from '../prompt/tool-list.ts';
import { act, change } from './acting.ts';
import { answer } from './answering.ts';
import type { Plan, Situation } from './moves.ts';
import { storeOf } from './stores.ts';

/** Among this many tools, the model's own choice can be trusted when it is sure. */
const FEW_TOOLS = 8;
/** The model is surer than this of a plain order, and less sure of a question about the menu. */
const PLAIN = 0.97;
const SURE = 0.9;
/** The least chance that a message asks for an action. It is lower if the model has chosen a change too. */
const ACTION = { alone: 0.3, withChange: 0.1 };
const PLEASANTRY = 0.75;

/** One turn, from what the user said to the reply. */
export async function* plan(situation: Situation): Plan {
  const { chooser, tools } = situation;
  const { option, tool, probability } = await chooser.first();
  const isTrusted = tool && probability >= SURE && mayBeTrusted(tool, tools);
  if (isTrusted && probability >= PLAIN) return yield* change(situation, [tool]);

  const { meaning, chances } = await chooser.understanding();
  const choseChange = tool && !tool.readOnly && probability >= 0.5;
  const isAction = chances.action >= (choseChange ? ACTION.withChange : ACTION.alone);
  if (isAction && isTrusted) return yield* change(situation, [tool]);
  if (chances.pleasantry >= PLEASANTRY) yield 'say';

  if (isAction) {
    const outcome = yield* act(situation, meaning);
    if (outcome === 'tried') return;
    // "Tell me a joke" and "Read me the menu" are commands too.
    if (outcome === 'only a look' || chances.question >= ACTION.alone) return yield* answer(situation);
    yield 'passages';
    if (option === 'say' && situation.steps.length === 0) yield 'say';
  } else if (chances.fact >= 0.5) {
    if ((yield* act(situation, `Remember that ${meaning}`, { onlyInStores: true })) !== 'tried') yield 'say';
  } else yield* answer(situation);
}

/** A change to something by its name needs a look first, if the server offers one. */
function mayBeTrusted(tool: ListedTool, tools: readonly ListedTool[]): boolean {
  const takesNames = fieldsOf(tool.shape).some(
    ({ required, shape }) => required && shape.kind !== 'number' && choicesIn(shape).length === 0,
  );
  const needsLook = takesNames && storeOf(tools.filter(({ server }) => server === tool.server));
  return !tool.readOnly && tools.length <= FEW_TOOLS && !needsLook;
}
