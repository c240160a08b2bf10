import { agentEndpoints } from './agents.ts';
import { avatarEndpoints } from './avatars.ts';
import { conversationListEndpoints } from './conversation-list.ts';
import { conversationEndpoints } from './conversations.ts';
import { documentEndpoints } from './documents.ts';
import { handoverEndpoints } from './handover.ts';
import { hookEndpoints } from './hooks.ts';
import { linkEndpoints } from './links.ts';
import { serverEndpoints } from './servers.ts';
import { sessionEndpoints } from './sessions.ts';
import { settingsEndpoints } from './settings.ts';
import { speechEndpoints } from './speech.ts';
import { toolCallEndpoints } from './tool-calls.ts';
import { unithEndpoints } from './unith.ts';

/** By their tags in OpenAPI. */
export const ENDPOINTS = {
  Agents: [...agentEndpoints, ...documentEndpoints, ...unithEndpoints],
  'Share links': linkEndpoints,
  Sessions: sessionEndpoints,
  Conversations: [...conversationListEndpoints, ...conversationEndpoints, ...handoverEndpoints],
  Tools: [...serverEndpoints, ...toolCallEndpoints],
  'Faces and voices': [...avatarEndpoints, ...speechEndpoints],
  Webhooks: hookEndpoints,
  Server: settingsEndpoints,
};
