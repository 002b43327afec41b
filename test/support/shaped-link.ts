import net from 'node:net';

interface Shape {
  /** In each direction. */
  bytesPerSecond?: number;
  roundTripMs?: number;
}

/** A loopback TCP relay that adds delay and caps bandwidth, like a poor line. */
export async function shapedLink(address: string, { bytesPerSecond = Infinity, roundTripMs = 0 }: Shape) {
  const sockets = new Set<net.Socket>();
  const carried = { up: 0, down: 0 };
  const freeAt = { up: 0, down: 0 };
  const packetBytes = Math.max(1400, bytesPerSecond / 100);

  const carry = (from: net.Socket, to: net.Socket, direction: 'up' | 'down') => {
    const packets: { at: number; bytes: Buffer }[] = [];
    const deliver = () => {
      while (packets[0] && packets[0].at <= performance.now()) to.write(packets.shift()!.bytes);
      if (packets[0]) setTimeout(deliver, Math.max(1, packets[0].at - performance.now()));
    };
    from.on('data', (chunk: Buffer) => {
      const wasIdle = packets.length === 0;
      carried[direction] += chunk.length;
      for (let start = 0; start < chunk.length; start += packetBytes) {
        const bytes = chunk.subarray(start, start + packetBytes);
        freeAt[direction] = Math.max(freeAt[direction], performance.now()) + (1000 * bytes.length) / bytesPerSecond;
        packets.push({ at: freeAt[direction] + roundTripMs / 2, bytes });
      }
      if (wasIdle) deliver();
    });
    from.on('close', () => to.destroy()).on('error', () => to.destroy());
    sockets.add(from.setNoDelay());
  };

  const server = net.createServer((client) => {
    const upstream = net.connect(Number(address.split(':')[1]), '127.0.0.1');
    carry(client, upstream, 'up');
    carry(upstream, client, 'down');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    address: `127.0.0.1:${(server.address() as net.AddressInfo).port}`,
    carried,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
