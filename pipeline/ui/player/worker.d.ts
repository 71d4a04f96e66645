/** Written at the top of worker.js by files.py. */
declare const PAGE: { version: string; files: string[] };
