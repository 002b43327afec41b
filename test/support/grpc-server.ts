import grpc from '@grpc/grpc-js';

export const METHODS = [
  'Commit',
  'Lookup',
  'RunQuery',
  'RunAggregationQuery',
  'AllocateIds',
  'ReserveIds',
  'BeginTransaction',
  'Rollback',
] as const;
export type Method = (typeof METHODS)[number];
export type Handler = (
  method: Method,
  request: Buffer,
  call: grpc.ServerUnaryCall<Buffer, Buffer>,
) => Uint8Array | Promise<Uint8Array>;

const asIs = (bytes: Buffer) => bytes;
const pathOf = (method: string) => `/google.datastore.v1.Datastore/${method}`;

export function grpcError(status: keyof typeof grpc.status, details: string = status) {
  return Object.assign(new Error(details), { code: grpc.status[status], details });
}

/** Datastore's service on a loopback port, with requests and replies as raw bytes. */
export async function serveDatastore(
  handle: Handler,
  { credentials = grpc.ServerCredentials.createInsecure(), port = 0 } = {},
) {
  const server = new grpc.Server({
    'grpc.max_receive_message_length': -1,
    'grpc.enable_channelz': 0,
  });
  for (const method of METHODS) {
    const handler: grpc.handleUnaryCall<Buffer, Buffer> = (call, reply) => {
      Promise.try(handle, method, call.request, call).then(
        (response) => reply(null, Buffer.from(response.buffer, response.byteOffset, response.length)),
        (error) => reply({ code: error.code ?? grpc.status.UNKNOWN, details: error.details ?? error.message }),
      );
    };
    server.register(pathOf(method), handler, asIs, asIs, 'unary');
  }
  const bound = await new Promise<number>((resolve, reject) =>
    server.bindAsync(`127.0.0.1:${port}`, credentials, (error, actual) => (error ? reject(error) : resolve(actual))),
  );
  return { address: `127.0.0.1:${bound}`, port: bound, [Symbol.dispose]: () => server.forceShutdown() };
}

export function rawClient(address: string) {
  const client = new grpc.Client(address, grpc.credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.enable_http_proxy': 0,
  });
  return {
    call: (method: Method, request: Uint8Array) =>
      new Promise<Buffer>((resolve, reject) => {
        client.makeUnaryRequest(pathOf(method), asIs, asIs, Buffer.from(request), (error, reply) =>
          error ? reject(error) : resolve(reply!),
        );
      }),
    close: () => client.close(),
  };
}
