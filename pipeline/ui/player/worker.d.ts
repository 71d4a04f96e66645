/** Written at the top of worker.js by files.py. `required` has the start of each file's SHA-256. */
declare const PAGE: { version: string; required: Record<string, string>; optional: string[] };
