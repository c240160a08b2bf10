import { FilmedPresenter } from './filmed.tsx';
import { Presenters } from './list.tsx';
import { Recorder } from './recorder.tsx';

/** The pages at `#/presenters`, `#/presenters/record` and `#/presenters/faces/ID`. */
export function PresenterPages({ page, face }: { page?: string; face?: string }) {
  if (page === 'record') return <Recorder />;
  return face ? <FilmedPresenter key={face} id={face} /> : <Presenters />;
}
