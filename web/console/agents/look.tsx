import type { VoiceView } from '../../../src/protocol/api/presenters.ts';
import { DEFAULT_PRESENTER } from '../../../src/protocol/presenters.ts';
import { useFaces } from '../cast.ts';
import { useData } from '../load.ts';
import { Button } from '../ui/actions.tsx';
import { Card, Loaded } from '../ui/blocks.tsx';
import { FacePicture } from '../ui/face.tsx';
import { Field, SelectField, TextField } from '../ui/fields.tsx';
import { Listen } from '../ui/listen.tsx';
import type { Draft } from './draft.ts';
import { pruned } from './settings.ts';
import { Words } from './words.tsx';

/** Where each picker starts. */
const COLOURS = [
  ['accent', 'Accent', '#1b5a53'],
  ['clothes', 'Clothes', '#1b5a53'],
  ['stage', 'Stage', '#eadcc8'],
] as const;

export function Look({ draft }: { draft: Draft }) {
  const { values, edit, bind } = draft;
  const faces = useFaces();
  const chosen = values.avatar_id ?? DEFAULT_PRESENTER;
  return (
    <fieldset class="stack" disabled={draft.isFixed}>
      <Card
        title="Face"
        actions={
          <a class="button quiet" href="#/presenters">
            Add a face
          </a>
        }
      >
        <Loaded from={faces}>
          {(all) => (
            <div class="face-choices" role="radiogroup" aria-label="Face">
              {all.map((face) => (
                <label key={face.id}>
                  <input
                    type="radio"
                    name="face"
                    checked={face.id === chosen}
                    onChange={() => edit({ avatar_id: face.id })}
                  />
                  <FacePicture face={face} />
                  <span class="clipped">{face.name}</span>
                </label>
              ))}
            </div>
          )}
        </Loaded>
      </Card>
      <Card title="Voice">
        <Voice draft={draft} usual={faces.value?.find(({ id }) => id === chosen)?.voice} />
        <TextField
          label="Language"
          hint="A tag such as `de` or `pt-BR`. The built-in voices speak English."
          {...bind('language')}
        />
      </Card>
      <Words draft={draft} />
      <Card title="Page">
        <TextField label="Title" hint="Without one, the presenter's name." {...bind('title')} />
        <TextField label="Logo" type="url" hint="The address of a picture." {...bind('logo_url')} />
        <TextField
          label="Font"
          hint="Names such as `Georgia, serif`, or the address of a `.woff2` file."
          {...bind('font')}
        />
        <SelectField
          label="Theme"
          placeholder="Follow the site, or else the browser"
          options={{ light: 'Light', dark: 'Dark' }}
          value={values.theme === 'auto' ? undefined : values.theme}
          onChange={(theme) => edit({ theme })}
        />
      </Card>
      <Card title="Colours" about="The page adjusts the accent until it can be read.">
        <div class="colours">
          {COLOURS.map(([key, label, usual]) => {
            const colour = values.colours?.[key];
            const set = (colour?: string) => edit({ colours: pruned({ ...values.colours, [key]: colour }) });
            return (
              <Field key={key} label={label}>
                {(control) => (
                  <div class="row tight">
                    <input
                      {...control}
                      type="color"
                      value={colour ?? usual}
                      onInput={(event) => set(event.currentTarget.value)}
                    />
                    {colour ? (
                      <Button label="Reset" of={label} look="quiet" onClick={() => set()} />
                    ) : (
                      <span class="hint">Default</span>
                    )}
                  </div>
                )}
              </Field>
            );
          })}
        </div>
      </Card>
    </fieldset>
  );
}

function Voice({ draft: { values, bind, edit }, usual }: { draft: Draft; usual?: string }) {
  const voices = useData<VoiceView[]>('/v1/voice/premade_profiles');
  const voice = values.voice_profile_id;
  return (
    <Loaded from={voices}>
      {(all) => (
        <>
          <div class="inline-form">
            <SelectField
              label="Voice"
              placeholder="The face's usual voice"
              options={Object.fromEntries(
                all.map(({ id, name, description }) => [id, `${name}: ${description}`]),
              )}
              {...bind('voice_profile_id')}
            />
            <Listen voice={voice ?? usual} name="the voice" text={values.greeting} />
          </div>
          <TextField
            label="Or a speech service's voice"
            hint="Its id at the service that the server speaks with, if it has one."
            value={all.some(({ id }) => id === voice) ? undefined : voice}
            onChange={(voice_profile_id) => edit({ voice_profile_id })}
          />
        </>
      )}
    </Loaded>
  );
}
