// A build that sent outlines alone summarized this project with a scripted model, and wrote the two files beside
// this one. Each source file has something that its outline leaves out.
export const project = {
  "README.md": "# Ferry\n\nSells tickets for the crossing.\n",
  "api/server.ts": `import express from "express";
import { Ticket } from "../core/ticket";
export const app = express();
const FARES = { adult: "HIDDEN" };
function priceOf(ticket: Ticket, code = "HIDDEN") {
  return FARES.adult;
}
app.post("/tickets/:id/refund", (request, response) => response.send("HIDDEN"));
`,
  "core/ticket.ts": `export class Ticket {
  sailing = "HIDDEN";
  stamp() {}
  private voidStub() {}
}
`,
  "core/manifest.py": `import csv

class Manifest:
    def __init__(self):
        self.passengers = ["HIDDEN"]

    def export(self):
        pass

def _count_vehicles():
    pass
`,
  "core/tide.go": `package core

import "net/http"

func Tide() {
	http.Get("HIDDEN")
}

func parseAlmanac() {}
`,
};
