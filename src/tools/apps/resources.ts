import * as z from 'zod/mini';
import { CompereError } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';
import { VERSION } from '../../base/package.ts';
import type { ToolPolicy } from '../../config/agent.ts';
import { APP_MEDIA_TYPE, AppDomains, type AppPage } from '../../protocol/apps.ts';

const Page = z.object({
  mimeType: z.string().check(z.refine((type) => type.replaceAll(' ', '').toLowerCase() === APP_MEDIA_TYPE)),
  text: z.optional(z.string()),
  blob: z.optional(z.string()),
  _meta: z.catch(z.optional(z.object({ ui: z.object({ csp: AppDomains }) })), undefined),
});

/** The app in an answer to `resources/read`. */
export function readPage({ contents }: JsonObject): AppPage {
  const page = [contents]
    .flat()
    .map((item) => Page.safeParse(item).data)
    .find(Boolean);
  const html = page?.text ?? Buffer.from(page?.blob ?? '', 'base64').toString();
  if (!html) throw new CompereError('failed', `Its resource holds nothing of the type ${APP_MEDIA_TYPE}.`);
  return { html, domains: page?._meta?.ui.csp ?? AppDomains.parse({}), hostVersion: VERSION };
}

/** Whoever has the link can ask as an app does, so data that `allowed_tools` shuts off stays shut. */
export function mayRead(uri: string, { allowedTools }: ToolPolicy): boolean {
  if (!allowedTools || uri.startsWith('ui://')) return true;
  return allowedTools.some((name) => /^(mcp_)*read_resource$/.test(name));
}
