import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

const LEAST = 8;
const MOST = 75;
const STEPS: Record<string, number> = { ArrowUp: 5, ArrowDown: -5 };

/** The lower pane. Its height is a share of the window's, and it has a second one for when it is `tall`. */
export function Dock({ tall, children }: { tall: boolean; children: ComponentChildren }): VNode {
  const [heights, setHeights] = useState({ short: 25, tall: 44 });
  const size = tall ? 'tall' : 'short';
  const resize = (height: number): void => setHeights({ ...heights, [size]: Math.max(LEAST, Math.min(MOST, height)) });

  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    resize(heights[size] + step);
  }

  return (
    <div class="dock" style={{ '--height': `${heights[size]}dvh` }}>
      <hr
        tabIndex={0}
        aria-label="Height of the timeline"
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        aria-valuenow={Math.round(heights[size])}
        onKeyDown={onKeyDown}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) =>
          event.currentTarget.hasPointerCapture(event.pointerId) && resize(100 - (100 * event.clientY) / innerHeight)
        }
      />
      {children}
    </div>
  );
}
