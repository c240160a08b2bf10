import type { AgentView } from '../../src/protocol/api/agents.ts';
import type { AvatarView } from '../../src/protocol/api/presenters.ts';
import { useData } from './load.ts';

/** Any other id is a profile's name. */
const MADE_ID = /^[\da-f-]{36}$/;

export const useFaces = () => useData<AvatarView[]>('/v1/avatar/list');

/** The agents, and the names and faces that go with their ids. */
export function useCast() {
  const agents = useData<AgentView[]>('/v1/agents');
  const faces = useFaces();
  const find = (id: string) => agents.value?.find((agent) => agent.id === id);
  return {
    agents,
    find,
    nameOf: (id: string) =>
      find(id)?.name ?? (!MADE_ID.test(id) ? id : agents.value ? 'A deleted agent' : ''),
    /** A conversation keeps the face that it `had`. */
    faceOf: (id: string, had?: { id: string }) =>
      faces.value?.find((face) => face.id === (had?.id ?? find(id)?.in_effect?.avatar_id)),
    options: Object.fromEntries(agents.value?.map(({ id, name }) => [id, name]) ?? []),
  };
}
