// What a store sends besides its replies, as its hooks are given them.

type Members = Record<string, unknown>;

export interface Profile {
  ucp: {
    version: string;
    supported_versions?: Record<string, string>;
    services: Record<string, Members[]>;
    capabilities: Record<string, Members[]>;
    payment_handlers: Record<string, Members[]>;
  };
  keys?: Members[];
  signing_keys?: Members[];
}

export interface ListedTool {
  name: string;
  description?: string;
  inputSchema: { type: 'object'; properties: Record<string, Members>; required: string[] };
  outputSchema?: Members;
  annotations?: Members;
}

export interface OrderEvent {
  url: string;
  headers: Record<string, string>;
  body: string;
}
