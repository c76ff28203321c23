import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Page } from '../ui/page.tsx';
import { StorePicker } from '../ui/store-picker.tsx';

export function InspectorPage(): VNode {
  const [store, setStore] = useState('');
  return (
    <Page title="Inspector">
      <StorePicker value={store} onValue={setStore} />
    </Page>
  );
}
