import { html } from 'hono/html';
import { getCart } from '../flower-shop/cart.ts';
import { getProduct, searchCatalog } from '../flower-shop/catalog.ts';
import { getOrder } from '../flower-shop/orders.ts';
import type { ProductView } from '../flower-shop/product-view.ts';
import type { Dealing } from '../kit/merchant.ts';
import { notFound } from '../kit/records.ts';
import { bill, type Markup, money, type Sheet } from './layout.ts';

const FEATURED = 8;
const POLICIES = new Map([
  ['privacy', 'We keep what you enter only so that your test order can be shown to you again. Use made-up details.'],
  ['terms', 'This shop exists for testing. An order here is not a contract, and no flowers will arrive.'],
  ['refunds', 'No money is ever taken, so there is none to give back.'],
]);

export function homePage(query: string, dealing: Dealing): Sheet {
  const pagination = { limit: query ? 24 : FEATURED };
  const { products } = searchCatalog({ query: query || '*', pagination }, dealing);
  const body = html`<section class="hero">
      <h1>Cut this morning, at the door tomorrow</h1>
      <p>Bouquets, plants and small gifts, for people and their agents.</p>
    </section>
    <section id="shelf" aria-live="polite">${shelf(products, query)}</section>`;
  return { title: query ? `Search for ${query}` : 'Fresh flowers', body };
}

export function shelf(products: ProductView[], query: string): Markup {
  const cards = products.map(
    ({ url, media, title, price_range: { min, max } }) => html`<li><a href="${url}">
      <img src="${media[0]?.url}" alt="" width="320" height="240">
      <strong>${title}</strong>
      <span>${max.amount > min.amount && 'From '}${money(min.amount, min.currency)}</span>
    </a></li>`,
  );
  const heading = products.length > 0 ? `Results for “${query}”` : `Nothing matches “${query}”`;
  return html`<h2>${query ? heading : 'In season'}</h2><ul class="shelf">${cards}</ul>`;
}

export function productPage(id: string, dealing: Dealing): Sheet {
  const { title, description, media, variants } = getProduct({ id }, dealing).product;
  const choices = variants.map(({ id, title, price, availability: { available } }) => {
    const note = available ? money(price.amount, price.currency) : 'sold out';
    return html`<option value="${id}" ${!available && 'disabled'}>${title}, ${note}</option>`;
  });
  const body = html`<article class="split">
    <img src="${media[0]?.url}" alt="${media[0]?.alt_text}" width="640" height="480">
    <form id="add" class="fields">
      <h1>${title}</h1>
      <p>${description.plain}</p>
      <label>Choose <select name="variant_id" required>${choices}</select></label>
      <label>Quantity <input type="number" name="quantity" value="1" min="1" max="99" required></label>
      <button>Add to cart</button>
      <p id="notice" role="status"></p>
    </form>
  </article>`;
  return { title, body };
}

export function cartPage(id: string, dealing: Dealing): Sheet {
  const cart = id ? getCart(id, dealing) : undefined;
  const contents = cart?.line_items.length
    ? html`${bill(cart)}<button id="check-out" data-cart="${id}">Check out</button><p id="notice" role="status"></p>`
    : html`<p>It is empty. <a href="${dealing.pagesUrl}/">See what is in season.</a></p>`;
  return { title: 'Your cart', body: html`<article class="slip"><h1>Your cart</h1>${contents}</article>` };
}

export function orderPage(id: string, dealing: Dealing): Sheet {
  const body = html`<article class="slip"><h1>Your order</h1><p>${id}</p>${bill(getOrder(id, dealing))}</article>`;
  return { title: 'Your order', body };
}

export function policyPage(name: string): Sheet {
  const text = POLICIES.get(name);
  if (!text) throw notFound('policy');
  return textPage(
    name.replace(/^./, (letter) => letter.toUpperCase()),
    text,
  );
}

export function textPage(title: string, text: string): Sheet {
  return { title, body: html`<article class="slip"><h1>${title}</h1><p>${text}</p></article>` };
}
