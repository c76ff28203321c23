export interface Listing {
  title: string;
  about: string;
  category: 'bouquets' | 'stems' | 'plants' | 'gifts';
  /** In US cents. */
  price: number;
  /** Option name, then each value with what it adds to the price. */
  options?: Record<string, Record<string, number>>;
  /** Stock by variant title, where it is not plentiful. */
  scarce?: Record<string, number>;
  /** How its picture is drawn. */
  look: [shape: 'rose' | 'daisy' | 'cup' | 'spike' | 'leaf' | 'vase' | 'box', colour: string];
}

const stems = { '12 stems': 0, '24 stems': 3000 };
const sizes = { Classic: 0, Deluxe: 1500 };
const pots = { Terracotta: 0, Glazed: 800 };

// biome-ignore format: one listing to two lines reads as a table
export const range: Listing[] = [
  { title: 'Red Roses', category: 'bouquets', price: 3900, look: ['rose', '#c8283c'], options: { Size: stems, Wrap: { Paper: 0, Vase: 1200 } },
    about: 'Long-stemmed red roses, cut this morning and tied by hand.' },
  { title: 'White Roses', category: 'bouquets', price: 4200, look: ['rose', '#efe4cf'], options: { Size: stems },
    about: 'Ivory roses with a faint scent of tea, for weddings and quiet thanks.' },
  { title: 'Pink Garden Roses', category: 'bouquets', price: 5400, look: ['rose', '#ec8fa8'], options: { Size: stems }, scarce: { '24 stems': 0 },
    about: 'Ruffled, richly scented roses that open wide over a week.' },
  { title: 'Single Rose', category: 'stems', price: 600, look: ['rose', '#f08a5d'], options: { Color: { Coral: 0, Red: 0, Yellow: 0 } },
    about: 'One perfect rose in a paper sleeve.' },
  { title: 'Spring Tulips', category: 'bouquets', price: 2800, look: ['cup', '#e8557a'], options: { Color: { Pink: 0, Yellow: 0, Purple: 200 } },
    about: 'Twenty tulips, sent in bud so that they open at home.' },
  { title: 'Sunflowers', category: 'bouquets', price: 3200, look: ['daisy', '#f2b21b'], options: { Size: sizes },
    about: 'Tall yellow sunflowers with heads as wide as a hand.' },
  { title: 'Peonies', category: 'bouquets', price: 6800, look: ['rose', '#e56b9a'], scarce: { Peonies: 3 },
    about: 'Ten blush peonies. The season is short and so is our supply.' },
  { title: 'Wildflower Meadow', category: 'bouquets', price: 3600, look: ['daisy', '#6f8fe0'], options: { Size: sizes },
    about: 'Cornflowers, daisies and grasses, loosely gathered.' },
  { title: 'Oriental Lilies', category: 'bouquets', price: 4500, look: ['cup', '#f3a6c0'], options: { Size: sizes },
    about: 'Fragrant pink lilies. Keep them away from cats.' },
  { title: 'Blue Hydrangeas', category: 'bouquets', price: 4800, look: ['rose', '#7fa6dd'], scarce: { 'Blue Hydrangeas': 0 },
    about: 'Five full heads of sky-blue hydrangea.' },
  { title: 'Gerbera Daisies', category: 'stems', price: 1900, look: ['daisy', '#f0703a'], options: { Color: { Orange: 0, Pink: 0 } },
    about: 'Ten bright gerberas that last a fortnight.' },
  { title: 'Dried Lavender', category: 'stems', price: 1600, look: ['spike', '#8d74c9'],
    about: 'A thick bunch of lavender that keeps its scent for a year.' },
  { title: 'Eucalyptus', category: 'stems', price: 1400, look: ['spike', '#7fae9b'],
    about: 'Silver-green foliage, to fill out flowers or stand alone.' },
  { title: 'Delphiniums', category: 'stems', price: 2400, look: ['spike', '#4b68d1'],
    about: 'Five spires of deep blue flowers for a tall vase.' },
  { title: 'Moth Orchid', category: 'plants', price: 4400, look: ['leaf', '#c569b8'], options: { Pot: pots },
    about: 'A two-stem orchid that flowers for months on little water.' },
  { title: 'Monstera', category: 'plants', price: 3800, look: ['leaf', '#3f8f5b'], options: { Pot: pots },
    about: 'An easy house plant with large split leaves.' },
  { title: 'Miniature Rose Bush', category: 'plants', price: 2600, look: ['leaf', '#dd4d63'], options: { Pot: pots },
    about: 'A potted rose for a sunny sill, which can go outdoors in spring.' },
  { title: 'Succulent Trio', category: 'plants', price: 2200, look: ['leaf', '#79b497'],
    about: 'Three small succulents that forgive neglect.' },
  { title: 'Glass Vase', category: 'gifts', price: 1800, look: ['vase', '#7cb8c7'], options: { Size: { Small: 0, Large: 900 } },
    about: 'A vase of recycled glass with a heavy base.' },
  { title: 'Chocolate Truffles', category: 'gifts', price: 1500, look: ['box', '#8a5a44'],
    about: 'A gift box of twelve dark truffles, to send with flowers.' },
];
