import type { McpUiHostContext, McpUiStyles } from '@modelcontextprotocol/ext-apps/app-bridge';
import { currentTheme } from '../stage/theme.ts';

export const TALLEST_APP = 2000;

/** The standard variables of an app, and the page's own that fill them. */
const VARIABLES: Partial<McpUiStyles> = {
  '--color-background-primary': '--surface',
  '--color-background-secondary': '--sunken',
  '--color-background-tertiary': '--line',
  '--color-background-inverse': '--ink',
  '--color-background-info': '--tint',
  '--color-text-primary': '--ink',
  '--color-text-secondary': '--muted',
  '--color-text-tertiary': '--muted',
  '--color-text-inverse': '--surface',
  '--color-text-info': '--accent',
  '--color-text-warning': '--warn',
  '--color-text-danger': '--danger',
  '--color-border-primary': '--edge',
  '--color-border-secondary': '--line',
  '--color-ring-primary': '--accent',
  '--font-mono': '--mono',
  '--font-sans': 'font-family',
};

export const isFullScreen = (frame: HTMLElement) => frame.closest(':popover-open') !== null;

/** How the stage looks and how much room it has, as things stand. */
export function hostContext(frame: HTMLElement): McpUiHostContext {
  const style = getComputedStyle(frame);
  const { clientWidth: width, clientHeight: height } = frame;
  const variables = Object.entries(VARIABLES).map(([name, own = '']) => [name, style.getPropertyValue(own)]);
  return {
    theme: currentTheme(),
    styles: { variables: Object.fromEntries(variables) },
    displayMode: isFullScreen(frame) ? 'fullscreen' : 'inline',
    availableDisplayModes: ['inline', 'fullscreen'],
    containerDimensions: isFullScreen(frame) ? { width, height } : { width, maxHeight: TALLEST_APP },
    locale: navigator.language,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    platform: 'web',
    deviceCapabilities: { touch: navigator.maxTouchPoints > 0, hover: matchMedia('(hover: hover)').matches },
  };
}
