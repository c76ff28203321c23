/** Scripts that run in a store's page are imported as text, so that the bundler adds no helper the page lacks. */
declare module '*.page.js' {
  const source: string;
  export default source;
}

declare module '@mcp-b/webmcp-polyfill/iife' {
  const source: string;
  export default source;
}
