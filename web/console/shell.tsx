import { useEffect, useRef } from 'preact/hooks';
import { useWindowEvent } from '../stage/hooks.ts';
import { unsaved } from './agents/draft.ts';
import { AgentPage } from './agents/editor.tsx';
import { Agents } from './agents/list.tsx';
import { operator } from './api.ts';
import { ConversationPage } from './conversations/conversation.tsx';
import { Conversations } from './conversations/list.tsx';
import { Waiting } from './conversations/waiting.tsx';
import { Approvals } from './pages/approvals.tsx';
import { Overview } from './pages/overview.tsx';
import { SettingsPage } from './pages/settings.tsx';
import { ToolPage, Tools } from './pages/tools.tsx';
import { PresenterPages } from './presenters/pages.tsx';
import { type Query, useRoute } from './route.ts';
import { Confirm } from './ui/actions.tsx';
import { Brand, Empty, PageHead } from './ui/blocks.tsx';
import { Icon } from './ui/icon.tsx';

const SECTIONS = [
  ['agents', 'Agents', 'prompt'],
  ['overview', 'Overview', 'chart'],
  ['conversations', 'Conversations', 'lines'],
  ['tools', 'Tools', 'tool'],
  ['approvals', 'Approvals', 'check'],
  ['presenters', 'Presenters', 'microphone'],
  ['settings', 'Settings', 'sliders'],
] as const;

export function Shell() {
  const { parts, query } = useRoute();
  const [first, id, tab] = parts;
  const section = first || 'agents';
  const page = `${section}/${id}`;

  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);
  useWindowEvent('beforeunload', (event) => unsaved.size > 0 && event.preventDefault());

  return (
    <div class="shell">
      <header class="side">
        <Brand />
        <nav aria-label="Console">
          {SECTIONS.map(([key, label, icon]) => (
            <a key={key} href={`#/${key}`} title={label} aria-current={key === section ? 'page' : undefined}>
              <Icon name={icon} />
              <span>{label}</span>
            </a>
          ))}
        </nav>
        <Confirm
          label="Sign out"
          look="quiet"
          question="Sign out?"
          onConfirm={() => {
            unsaved.clear();
            operator.signOut();
          }}
        >
          You will need the API token to sign in again. Edits that you have not saved are dropped.
        </Confirm>
      </header>
      <main ref={main} tabIndex={-1}>
        <Waiting />
        <Page key={page} {...{ section, id, tab, query }} />
      </main>
    </div>
  );
}

function Page({ section, id, tab, query }: { section: string; id?: string; tab?: string; query: Query }) {
  switch (section) {
    case 'agents':
      return id ? <AgentPage id={id} tab={tab} /> : <Agents />;
    case 'overview':
      return <Overview query={query} />;
    case 'conversations':
      return id ? <ConversationPage id={id} call={query.call} /> : <Conversations query={query} />;
    case 'tools':
      return id ? <ToolPage tool={id} query={query} /> : <Tools query={query} />;
    case 'approvals':
      return <Approvals />;
    case 'presenters':
      return <PresenterPages page={id} face={tab} />;
    case 'settings':
      return <SettingsPage />;
    default:
      return (
        <>
          <PageHead title="Not found" />
          <Empty icon="alert" title="The console has no such page">
            Choose one from the menu.
          </Empty>
        </>
      );
  }
}
