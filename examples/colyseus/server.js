// npm ci --prefix ../../clients/js && npm run build --prefix ../../clients/js
// npm ci && npm start

import { createServer } from "node:http";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena } from "./room.js";

const http = createServer();
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("arena", Arena);
await server.listen(Number(process.env.PORT ?? 2567), "127.0.0.1");
const { port } = /** @type {import("node:net").AddressInfo} */ (http.address());
console.log(`Listening on ws://127.0.0.1:${port}`);
