import type { FunctionComponent } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** A component whose code is fetched when it is first shown. */
export function onDemand<Props extends object>(load: () => Promise<{ default: FunctionComponent<Props> }>) {
  return (props: Props) => {
    const [module, setModule] = useState<{ default: FunctionComponent<Props> } | 'failed'>();
    useEffect(() => void load().then(setModule, () => setModule('failed')), []);
    if (module !== 'failed') return module ? <module.default {...props} /> : null;
    return (
      <p class="fault" role="alert">
        This part of the page did not load. Reload the page to see it.
      </p>
    );
  };
}
