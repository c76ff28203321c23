import type { VNode } from 'preact';
import { setQuery } from '../lib/navigation.ts';
import { Button } from '../ui/button.tsx';

/** `step` counts from 1, and is undefined while the whole run is shown. It lives in the address. */
export function ReplayControls({ step, count }: { step: number | undefined; count: number }): VNode {
  const show = (next: number | null): void => setQuery({ step: next });
  if (step === undefined)
    return (
      <Button small variant="quiet" icon="play" onClick={() => show(1)}>
        Replay
      </Button>
    );
  return (
    <fieldset class="replay row nowrap" aria-label="Replay">
      <Button small variant="quiet" icon="back" label="Previous step" onClick={() => show(Math.max(step - 1, 1))} />
      <input
        type="range"
        aria-label="Step"
        min={1}
        max={count}
        value={step}
        onInput={(event) => show(event.currentTarget.valueAsNumber)}
      />
      <Button small variant="quiet" icon="forward" label="Next step" onClick={() => show(Math.min(step + 1, count))} />
      <span class="small num" role="status">
        {step} of {count}
      </span>
      <Button small variant="quiet" icon="close" label="End the replay" onClick={() => show(null)} />
    </fieldset>
  );
}
