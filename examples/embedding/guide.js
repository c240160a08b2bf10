// All that joins the shop to its guide. Every page loads it.
import { addToBasket, basket, inView, placeOrder } from './shop.js';

await customElements.whenDefined('compere-avatar');
const guide = document.querySelector('compere-avatar');

// The model can now answer "Is this waterproof?".
if (inView) guide.setContext('product', `${inView.name}, £${inView.price}. ${inView.text}`);

const describeBasket = () =>
  guide.setContext(
    'basket',
    basket()
      .map(({ name }) => name)
      .join(', ') || 'Empty',
  );
describeBasket();
addEventListener('basket', describeBasket);

// These are the `page_tools` of config.yml. What they return, or throw, goes to the model.
guide.handle('add_to_basket', ({ product }) => addToBasket(product));
guide.handle('place_order', placeOrder);

document.querySelector('#ask')?.addEventListener('click', () => guide.send('Is this waterproof?'));
