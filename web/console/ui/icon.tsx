import { Icon as StageIcon, type IconName as StageName } from '../../stage/icon.tsx';

/** These are apart from the stage's, so that visitors do not load them. */
const PATHS = {
  chart: 'M5 20v-7M12 20V4M19 20V9',
  copy: 'M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2M5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1',
  cube: 'm12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  play: 'M7 5v14l12-7z',
  plus: 'M12 5v14M5 12h14',
  sliders: 'M4 8h9M17 8h3M4 16h3M11 16h9M15 6a2 2 0 1 0 0 4 2 2 0 0 0 0-4M9 14a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
};

export type IconName = StageName | keyof typeof PATHS;

const isOwn = (name: IconName): name is keyof typeof PATHS => name in PATHS;

export function Icon({ name }: { name: IconName }) {
  if (!isOwn(name)) return <StageIcon name={name} />;
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
