import type { ConversationView } from '../../../src/protocol/api/conversations.ts';
import { Tag } from '../ui/blocks.tsx';

export function Tags({ of: { live, connected, trial } }: { of: ConversationView }) {
  return (
    <>
      {connected ? <Tag tone="good">Live</Tag> : live && <Tag>Away</Tag>} {trial && <Tag>Trial</Tag>}
    </>
  );
}
