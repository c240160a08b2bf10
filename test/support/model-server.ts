import { LLMock } from '@copilotkit/aimock';
import { onTestFinished } from 'vitest';

/**
 * An OpenAI-compatible server for the real CLI. A turn that is JSON, `["tool", {arguments}]`, is
 * answered with a call to the offered tool whose name ends so; a result is read back as it came.
 */
export async function obedientModel() {
  const mock = new LLMock({ port: 0 });
  mock.on({ predicate: () => true }, ({ messages, tools }: any) => {
    const { role, content } = messages.at(-1);
    // A note from the system may come before the turn, in the same message.
    const turn = content.split('\n\n').at(-1);
    if (role === 'tool' || !turn.startsWith('["'))
      return { content: `I got: ${role === 'tool' ? content : turn}` };
    const [name, args = {}] = JSON.parse(turn);
    const tool = tools.find((offered: any) => offered.function.name.endsWith(name));
    return { toolCalls: [{ name: tool.function.name, arguments: JSON.stringify(args) }] };
  });
  await mock.start();
  onTestFinished(() => mock.stop());
  return { mock, flags: ['--llm-base-url', `${mock.url}/v1`, '--llm-model', 'obedient'] };
}
