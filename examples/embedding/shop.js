// The shop itself, which knows nothing of its guide.
import { PRODUCTS, pounds } from './products.js';

export const inView = PRODUCTS.find(({ id }) => id === new URLSearchParams(location.search).get('id'));

export const basket = () => JSON.parse(sessionStorage.getItem('basket') ?? '[]');
const total = () => pounds(basket().reduce((sum, { price }) => sum + price, 0));

export function addToBasket(wanted) {
  const product = PRODUCTS.find(({ id, name }) => [id, name.toLowerCase()].includes(wanted.toLowerCase()));
  if (!product) throw new Error(`We sell only these: ${PRODUCTS.map(({ name }) => name).join(', ')}.`);
  setBasket([...basket(), product]);
  return { added: product.name, total: total() };
}

export function placeOrder() {
  if (basket().length === 0) throw new Error('The basket is empty.');
  const order = { ordered: basket().map(({ name }) => name), total: total() };
  setBasket([]);
  document.querySelector('#news').textContent = `Thank you. Your order comes to ${order.total}.`;
  return order;
}

function setBasket(products) {
  sessionStorage.setItem('basket', JSON.stringify(products));
  draw();
  dispatchEvent(new Event('basket'));
}

function fill(element, { id, name, text, price }) {
  element.querySelector('img').src = `pictures/${id}.svg`;
  element.querySelector('.name').textContent = name;
  element.querySelector('.text').textContent = text;
  element.querySelector('.price').textContent = pounds(price);
  element.querySelector('a')?.setAttribute('href', `product.html?id=${id}`);
  return element;
}

function draw() {
  const list = (products) =>
    products.map((product) => fill(document.querySelector('template').content.cloneNode(true), product));
  document.querySelector('#count').textContent = basket().length;
  document.querySelector('#products')?.replaceChildren(...list(PRODUCTS));
  document.querySelector('#basket')?.replaceChildren(...list(basket()));
  document.querySelector('#total')?.replaceChildren(total());
  if (inView) fill(document.querySelector('#product'), inView);
}

addEventListener('pageshow', draw);
draw();
document.querySelector('#add')?.addEventListener('click', () => addToBasket(inView.id));
document.querySelector('#order')?.addEventListener('click', () => basket().length > 0 && placeOrder());
