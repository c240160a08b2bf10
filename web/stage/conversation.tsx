import type { CompereClient } from '../client/client.ts';
import { brandStyle } from './brand.ts';
import { useView } from './hooks.ts';
import { useLook } from './look.ts';
import { Page } from './page.tsx';
import { Terms } from './terms.tsx';

interface ConversationProps {
  client: CompereClient;
  onStartOver?(): void;
  onClose?(): void;
}

/** The page, or first the agent's terms. */
export function Conversation(props: ConversationProps) {
  const { client, onClose } = props;
  const { session } = useView(client);
  useLook(session);
  if (!session?.terms) return <Page {...props} />;
  return (
    <div style={brandStyle(session.face.colours)}>
      <Terms terms={session.terms} onAccept={() => client.acceptTerms()} onDecline={onClose} />
    </div>
  );
}
