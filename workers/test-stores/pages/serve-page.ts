import { Rejection } from '../kit/errors.ts';
import { type Dealing, inPerson, type StoreVisit } from '../kit/merchant.ts';
import { serveAction } from './actions.ts';
import checkoutScript from './assets/checkout.js?raw';
import embedScript from './assets/embed.js?raw';
import styles from './assets/shop.css?raw';
import shopScript from './assets/shop.js?raw';
import toolsScript from './assets/tools.js?raw';
import { checkoutPage } from './checkout-page.ts';
import { render, type Sheet } from './layout.ts';
import { cartPage, homePage, orderPage, policyPage, productPage, textPage } from './shop-pages.ts';

const assets = new Map([
  ['checkout.js', checkoutScript],
  ['embed.js', embedScript],
  ['shop.css', styles],
  ['shop.js', shopScript],
  ['tools.js', toolsScript],
]);

const pages = new Map<string, (id: string, dealing: Dealing) => Sheet>([
  ['products', productPage],
  ['cart', cartPage],
  ['checkout', checkoutPage],
  ['orders', orderPage],
  ['policies', policyPage],
]);

/** The flower shop as a person sees it. */
export function servePage(request: Request, visit: StoreVisit): Promise<Response> {
  const [, section = '', id = ''] = visit.path.split('/');
  if (section === 'actions') return serveAction(id, request, visit);
  const asset = section === 'assets' ? assets.get(id) : undefined;
  if (asset === undefined) return render(visit.pagesUrl, sheetFor(section, id, request, inPerson(visit)));
  const type = id.endsWith('.css') ? 'text/css' : 'text/javascript';
  return Promise.resolve(new Response(asset, { headers: { 'content-type': `${type}; charset=utf-8` } }));
}

function sheetFor(section: string, id: string, request: Request, dealing: Dealing): Sheet {
  const missing = (reason: string): Sheet => ({ ...textPage('Page not found', reason), status: 404 });
  const query = new URL(request.url).searchParams.get('query') ?? '';
  if (section === '') return homePage(query.trim().slice(0, 200), dealing);
  try {
    return pages.get(section)?.(id, dealing) ?? missing('There is nothing at this address.');
  } catch (error) {
    if (error instanceof Rejection) return missing(error.message);
    throw error;
  }
}
