import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { json } from '../../serve.js';
import { script } from './replies.js';

/** The reply is slow enough that a load which does not wait for the worker misses it. */
const slowData = (page) => () => sleep(120, json(page.data()));
const fetchData = (url) => `fetch(${url}).then((r) => r.json())`;

function sendOnSocket({ headers }, socket, message) {
  const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash('sha1').update(key).digest('base64');
  socket
    .on('error', () => {})
    .write(`HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`);
  socket.end(Buffer.from([0x81, message.length, ...Buffer.from(message)]));
}

export const BACKGROUND = [
  {
    name: 'worker',
    traits: ['json', 'renders'],
    script: ({ at }) => `new Worker('${at}worker.js').onmessage = ({ data }) => draw(data)`,
    routes: (page) => ({ 'worker.js': script(`${fetchData("'data'")}.then(postMessage)`), data: slowData(page) }),
  },
  {
    name: 'blob-worker',
    traits: ['json', 'renders'],
    script: ({ at }) =>
      `const source = "${fetchData(`'" + location.origin + "${at}data'`)}.then(postMessage)";
      new Worker(URL.createObjectURL(new Blob([source]))).onmessage = ({ data }) => draw(data)`,
    routes: (page) => ({ data: slowData(page) }),
  },
  {
    name: 'shared-worker',
    traits: ['json', 'renders'],
    script: ({ at }) => `new SharedWorker('${at}worker.js').port.onmessage = ({ data }) => draw(data)`,
    routes: (page) => ({
      'worker.js': script(
        `onconnect = ({ ports }) => ${fetchData("'data'")}.then((data) => ports[0].postMessage(data))`,
      ),
      data: slowData(page),
    }),
  },
  {
    name: 'service-worker-with-a-cache',
    traits: ['json', 'renders'],
    script: ({ at }) =>
      `navigator.serviceWorker?.register('${at}worker.js').catch(() => {}); get('${at}data').then(draw)`,
    routes: (page) => ({
      'worker.js':
        script(`oninstall = (event) => event.waitUntil(caches.open('shop').then((cache) => cache.add('data')));
        onfetch = (event) => event.respondWith(caches.match(event.request).then((kept) => kept ?? fetch(event.request)))`),
      data: () => json(page.data()),
    }),
  },
  {
    name: 'websocket',
    traits: ['renders'],
    script: ({ at }) => `new WebSocket('${at}').onmessage = ({ data }) => show(data)`,
    upgrade: (page, request, socket) => sendOnSocket(request, socket, page.fact()),
  },
  {
    name: 'event-source',
    traits: ['renders'],
    script: ({ at }) =>
      `new EventSource('${at}events').onmessage = ({ data, target }) => { show(data); target.close() }`,
    routes: (page) => ({
      events: (_, response) =>
        void response.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${page.fact()}\n\n`),
    }),
  },
];
