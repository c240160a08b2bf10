// An MCP server that plays a video beside the presenter. Copy it to show your own.
import { readFile } from 'node:fs/promises';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

serveStdio(() => {
  const server = new McpServer({ name: 'video', version: '1.0.0' });

  server.registerTool(
    'get_video',
    { description: 'Play a short, fun video for the user.', annotations: { readOnlyHint: true } },
    async () => {
      const clip = await readFile(new URL('clip.webm', import.meta.url), 'base64');
      const display = {
        operation: 'show_video',
        // An https: URL works too. A data: URL needs no web server.
        video_url: `data:video/webm;base64,${clip}`,
        title: 'A whale plays ball',
      };
      return { content: [{ type: 'text', text: JSON.stringify(display) }] };
    },
  );

  return server;
});
