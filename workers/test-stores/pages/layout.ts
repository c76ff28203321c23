import { html, raw } from 'hono/html';
import type { LineView } from '../flower-shop/basket.ts';
import type { Total } from '../kit/records.ts';

export type Markup = ReturnType<typeof html>;

export interface Sheet {
  title: string;
  body: Markup;
  /** The module in `assets/` that drives the page, if one does. */
  script?: 'tools' | 'checkout' | null;
  status?: number;
}

// Any host may try the embedded checkout of a test store.
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors *";

// Vite compiles a tagged template that holds this tag into a call to a helper, which workerd cannot load in tests.
const END_OF_SCRIPT = raw('</script>');

export async function render(base: string, { title, body, script = 'tools', status = 200 }: Sheet): Promise<Response> {
  const page = await html`<!doctype html>
<html lang="en" data-base="${base}">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · The Flower Shop</title>
    <link rel="icon" href="${base}/images/single-rose.svg">
    <link rel="stylesheet" href="${base}/assets/shop.css">
    <link rel="modulepreload" href="${base}/assets/shop.js">
    ${script && html`<script type="module" src="${base}/assets/${script}.js">${END_OF_SCRIPT}`}
  </head>
  <body>
    <header>
      <a class="brand" href="${base}/">The Flower Shop</a>
      ${script === 'tools' && shopControls(base)}
    </header>
    <main>${body}</main>
    <footer>
      <span>A test store. Nothing is charged and nothing ships.</span>
      <a href="${base}/policies/privacy">Privacy</a>
      <a href="${base}/policies/terms">Terms</a>
      <a href="${base}/policies/refunds">Refunds</a>
    </footer>
  </body>
</html>`;
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': POLICY,
    'cache-control': 'no-store',
  };
  return new Response(page.toString(), { status, headers });
}

function shopControls(base: string): Markup {
  return html`<form id="search" role="search" action="${base}/" toolname="search_products" toolautosubmit
      tooldescription="Search the flowers, plants and gifts. Returns the matching products with their variants and prices.">
    <input type="search" name="query" required maxlength="200" aria-label="Search" placeholder="Roses, tulips, ferns…"
      toolparamdescription="Words to look for, e.g. red roses.">
    <button class="quiet">Search</button>
  </form>
  <a id="cart-link" href="${base}/cart">Cart <span id="cart-count">0</span></a>`;
}

export function money(amount: number, currency: string): string {
  return (amount / 100).toLocaleString('en-US', { style: 'currency', currency });
}

interface Bill {
  currency: string;
  line_items: { item: LineView['item']; quantity: number | { total: number } }[];
  totals: Total[];
}

export function bill({ currency, line_items, totals }: Bill): Markup {
  const lines = line_items.map(({ item, quantity }) => {
    const count = typeof quantity === 'number' ? quantity : quantity.total;
    return html`<li>
      <img src="${item.image_url}" alt="" width="56" height="42">
      <span>${item.title} <small>× ${count}</small></span>
      <span>${money(item.price * count, currency)}</span>
    </li>`;
  });
  const sums = totals.map(
    ({ display_text, amount }) => html`<div><dt>${display_text}</dt><dd>${money(amount, currency)}</dd></div>`,
  );
  return html`<ul class="lines">${lines}</ul><dl class="totals">${sums}</dl>`;
}
