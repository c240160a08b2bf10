import { Card } from '../ui/blocks.tsx';
import { binder, Check, LinesField, SecretField, SelectField, TextField } from '../ui/fields.tsx';
import type { Draft } from './draft.ts';
import { ModelCheck } from './model-check.tsx';
import { OtherKeys } from './other-keys.tsx';
import { Outcomes } from './outcomes.tsx';
import { Visitors } from './visitors.tsx';

const MODES = { oc: 'Open conversation', doc_qa: 'Answer from documents', ttt: 'Say what is typed' };
const ENGINES = { native: 'Call tools directly', rlm: 'Write code that calls tools' };
const PROVIDERS = {
  openai: 'OpenAI',
  anthropic: 'Anthropic',
  google: 'Google',
  groq: 'Groq',
  azure: 'Azure OpenAI',
  bedrock: 'Amazon Bedrock',
  ollama: 'Ollama',
};

export function Behaviour({ draft }: { draft: Draft }) {
  const { bind, values } = draft;
  return (
    <fieldset class="stack" disabled={draft.isFixed}>
      <Card title="What it does">
        <TextField label="Name" hint="Visitors do not see it." {...bind('name')} />
        <TextField label="Instruction" rows={5} hint="The model's system prompt." {...bind('instruction')} />
        <TextField label="Greeting" rows={1} hint="What the presenter says first." {...bind('greeting')} />
        <LinesField
          label="Suggestions"
          hint="Things to say, offered on the page. One a line."
          {...bind('suggestions')}
        />
      </Card>
      <Card title="How it thinks">
        <Model draft={draft} />
        <ModelCheck draft={draft} />
        <div class="pair">
          <SelectField label="Mode" options={MODES} {...bind('mode')} value={values.mode ?? 'oc'} />
          <SelectField
            label="Engine"
            options={ENGINES}
            {...bind('engine')}
            value={values.engine ?? 'native'}
          />
        </div>
      </Card>
      <Visitors draft={draft} />
      <Outcomes draft={draft} />
      {!draft.isFixed && <OtherKeys draft={draft} />}
    </fieldset>
  );
}

function Model({ draft: { values, saved, edit, bind } }: { draft: Draft }) {
  const own = values.chat_model_settings;
  const bindOwn = binder(own ?? {}, (change) => edit({ chat_model_settings: { ...own, ...change } }));
  const toggle = (isOwn: boolean) =>
    edit(
      isOwn
        ? {
            llm_model: undefined,
            chat_model_settings: saved.chat_model_settings ?? { llm_name: values.llm_model },
          }
        : { llm_model: saved.llm_model, chat_model_settings: undefined },
    );
  return (
    <>
      {own ? (
        <div class="pair">
          <TextField label="Model" placeholder="gpt-4o-mini" {...bindOwn('llm_name')} />
          <SelectField
            label="Provider"
            placeholder="By the model's name"
            options={PROVIDERS}
            {...bindOwn('provider')}
          />
        </div>
      ) : (
        <TextField
          label="Model"
          placeholder="The server's default"
          hint="Such as `gemini-2.5-flash`, `groq/NAME` or `embedded`. It uses the server's key for that provider."
          {...bind('llm_model')}
        />
      )}
      <Check checked={own !== undefined} onChange={toggle}>
        Give it a key or a model server of its own
      </Check>
      {own && (
        <>
          <SecretField
            label="API key"
            hint="A new provider or base URL needs it typed again."
            {...bindOwn('api_key')}
          />
          <TextField
            label="Base URL"
            type="url"
            hint="Only for Azure, or an OpenAI-compatible server."
            {...bindOwn('base_url')}
          />
        </>
      )}
    </>
  );
}
