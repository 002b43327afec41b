import grpc from '@grpc/grpc-js';
import { type Status, StoreError } from '../store.ts';
import type { Authorise } from './credentials.ts';
import type { Method } from './messages.ts';

export interface ChannelSettings {
  readonly address: string;
  readonly routing: string;
  readonly proxy: URL | undefined;
  readonly compress: boolean;
  /** Given for Google Cloud, where it also turns on TLS. */
  readonly authorise: Authorise | undefined;
}

/** grpc-js's default of 64 KB costs extra round trips on every large reply. */
const FLOW_CONTROL_WINDOW = 16 * 1024 * 1024;
const NEVER_CONNECTED = /^No connection established|^Name resolution failed/;

const asIs = (bytes: Buffer): Buffer => bytes;

/** Carries ready-made request bytes to Datastore's gRPC service. */
export class Channel {
  compressing: boolean;
  readonly #settings: ChannelSettings;
  readonly #calls = new Set<grpc.ClientUnaryCall>();
  #client: grpc.Client;
  #answers = 0;
  #closed = false;

  constructor(settings: ChannelSettings) {
    this.#settings = settings;
    this.compressing = settings.compress;
    this.#client = this.#connect();
  }

  async call(method: Method, request: Buffer, deadline: number): Promise<Buffer> {
    const metadata = new grpc.Metadata();
    metadata.set('x-goog-request-params', this.#settings.routing);
    (await this.#settings.authorise?.())?.forEach((value, name) => metadata.set(name, value));

    const client = this.#client;
    const compressed = this.compressing;
    const answersBefore = this.#answers;
    try {
      const response = await this.#send(method, request, metadata, deadline);
      this.#answers++;
      return response;
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      const refusedGzip =
        compressed && ['UNIMPLEMENTED', 'INTERNAL'].includes(error.status) && /compress|gzip/i.test(error.message);
      // After sleep or a change of network the old connection stays silent, and would for many minutes.
      const silent = error.status === 'DEADLINE_EXCEEDED' && this.#answers === answersBefore;
      if (refusedGzip) this.compressing = false;
      if ((refusedGzip || silent) && client === this.#client && !this.#closed) {
        client.close();
        this.#client = this.#connect();
      }
      if (refusedGzip) return this.call(method, request, deadline);
      throw error;
    }
  }

  close(): void {
    this.#closed = true;
    for (const call of this.#calls) call.cancel();
    this.#client.close();
  }

  #send(method: Method, request: Buffer, metadata: grpc.Metadata, deadline: number): Promise<Buffer> {
    if (this.#closed) return Promise.reject(new StoreError('CANCELLED', 'The connection is closed', true));
    // A process that was stalled must not send what others have since given up waiting for.
    if (Date.now() >= deadline) return Promise.reject(new StoreError('DEADLINE_EXCEEDED', 'Deadline exceeded', true));
    return new Promise((resolve, reject) => {
      const path = `/google.datastore.v1.Datastore/${method}`;
      const call = this.#client.makeUnaryRequest(path, asIs, asIs, request, metadata, { deadline }, (error, reply) => {
        this.#calls.delete(call);
        if (!error) return resolve(reply!);
        // grpc-js reports a connection that was reset as an internal error.
        const reset = error.code === grpc.status.INTERNAL && error.details.includes('RST_STREAM');
        const status = reset ? 'UNAVAILABLE' : (grpc.status[error.code] as Status);
        reject(new StoreError(status, error.details, NEVER_CONNECTED.test(error.details)));
      });
      this.#calls.add(call);
    });
  }

  #connect(): grpc.Client {
    const { address, proxy, authorise } = this.#settings;
    const options: grpc.ChannelOptions = {
      'grpc-node.flow_control_window': FLOW_CONTROL_WINDOW,
      'grpc.max_receive_message_length': -1,
      'grpc.default_compression_algorithm': grpc.compressionAlgorithms[this.compressing ? 'gzip' : 'identity'],
      'grpc.initial_reconnect_backoff_ms': 200,
      'grpc.max_reconnect_backoff_ms': 5000,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.enable_retries': 0,
      'grpc.enable_channelz': 0,
      'grpc.service_config_disable_resolution': 1,
      // grpc-js would read only lower-case variables, so it is told the proxy in the form it derives from them.
      'grpc.enable_http_proxy': 0,
    };
    if (proxy) {
      options['grpc.http_connect_target'] = `dns:${address}`;
      options['grpc.default_authority'] = address;
      if (proxy.username)
        options['grpc.http_connect_creds'] = decodeURIComponent(`${proxy.username}:${proxy.password}`);
    }
    const security = authorise ? grpc.credentials.createSsl() : grpc.credentials.createInsecure();
    return new grpc.Client(`dns:${proxy ? `${proxy.hostname}:${proxy.port || 80}` : address}`, security, options);
  }
}
