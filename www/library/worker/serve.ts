// A worker's message loop. Its first message makes it the coordinator or a pool thread.
import { abort, run, start } from "./coordinator.js";
import { releaseObject } from "./handle-registry.js";
import { joinPool } from "./pool.js";
import { listen, reportTrap } from "./port.js";
import type { Service } from "./service.js";
import type { ToWorker } from "../engine/protocol.js";

async function receive(service: Service, message: ToWorker): Promise<void> {
  switch (message.type) {
    case "call":
      return run(service, message);
    case "abort":
      return abort(message.call);
    case "dispose":
      return releaseObject(message.id);
    case "coordinate":
      return start(service, message);
    case "join-pool":
      return joinPool(service.bindings, message);
  }
}

export function serveMessages(service: Service): void {
  listen((message) => void receive(service, message).catch(reportTrap));
}
