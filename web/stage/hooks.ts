import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import type { CompereClient } from '../client/client.ts';
import type { View } from '../client/view.ts';

/** What most parts of the page are given. */
export interface Props {
  client: CompereClient;
  view: View;
}

export function useView(client: CompereClient): View {
  const [view, setView] = useState(client.view);
  // Once a frame at most, however many events come.
  useLayoutEffect(() => {
    let frame: number | undefined;
    const draw = () => {
      frame = undefined;
      setView(client.view);
    };
    return client.subscribe(() => (frame ??= requestAnimationFrame(draw)));
  }, [client]);
  return view;
}

/** Hears an event from anywhere on the page. */
export function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
): void {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

/** Turns true once the component has been on the screen this long. */
export function useShownFor(ms: number): boolean {
  const [passed, setPassed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setPassed, ms, true);
    return () => clearTimeout(timer);
  }, [ms]);
  return passed;
}

/** Whole seconds since the component was first shown. */
export function useSeconds(): number {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const start = performance.now();
    const timer = setInterval(() => setSeconds(Math.round((performance.now() - start) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);
  return seconds;
}
