import { useEffect } from 'preact/hooks';
import type { AvatarView } from '../../../src/protocol/api/presenters.ts';
import amara from '../../face/presenters/amara.svg';
import leo from '../../face/presenters/leo.svg';
import maya from '../../face/presenters/maya.svg';
import { path } from '../api.ts';
import { blobUrl } from '../files.ts';
import { useLoad } from '../load.ts';
import { Icon } from './icon.tsx';

const DRAWINGS: Record<string, string> = { amara, leo, maya };

/** Its name always stands beside it. */
export function FacePicture({ face, size }: { face?: AvatarView; size?: 'small' | 'large' }) {
  return (
    <span class={`face ${size ?? ''}`}>
      {face?.kind === 'illustrated' && <img class="drawing" src={DRAWINGS[face.id]} alt="" />}
      {(face?.kind === 'photo' || face?.kind === 'video') && <Photo id={face.id} />}
      {!face && <Icon name="prompt" />}
      {face?.kind === 'model' && <Icon name="cube" />}
    </span>
  );
}

function Photo({ id }: { id: string }) {
  const { value: url } = useLoad(id, (signal) => blobUrl(path`/v1/avatar/${id}/photo`, signal));
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  return url ? <img src={url} alt="" /> : null;
}
