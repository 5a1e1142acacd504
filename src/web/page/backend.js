// The back end that answers the page. `cargo site` writes this file anew, with the other one.

export * from "./backends/server.js";
