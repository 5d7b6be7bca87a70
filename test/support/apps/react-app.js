import { createElement as h, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { BrowserRouter, Link, Route, Routes, useParams } from 'react-router';

function useJson(url) {
  const [reply, setReply] = useState();
  useEffect(() => {
    fetch(url)
      .then((response) => response.json())
      .then((value) => setReply({ url, value }));
  }, [url]);
  return reply?.url === url ? reply.value : undefined;
}

const linkList = (numbers) =>
  h('ul', null, ...numbers.map((number) => h('li', null, h(Link, { to: `/page/${number}` }, `Page ${number}`))));

function Page() {
  const { number } = useParams();
  const page = useJson(`/api/pages/${number}`);
  const ad = useJson(`/api/ad?page=${number}`);
  if (!page) return h('main', null, h('p', null, 'Loading…'));
  const sections = page.sections.map(({ heading, paragraphs }) =>
    h('section', null, h('h2', null, heading), ...paragraphs.map((text) => h('p', null, text))),
  );
  return h(
    'main',
    null,
    h('title', null, page.title),
    h('article', null, h('h1', null, page.title), ...sections, linkList(page.links)),
    h('aside', { className: 'ad' }, ad?.text),
  );
}

const routes = h(Routes, null, h(Route, { path: '/page/:number', element: h(Page) }));
createRoot(document.getElementById('root')).render(
  h(BrowserRouter, null, h('nav', null, linkList([0, 1, 2, 3, 4, 5])), routes, h('footer', null, 'A manual of rivers')),
);
