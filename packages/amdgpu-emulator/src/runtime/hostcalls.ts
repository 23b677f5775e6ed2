/**
 * The queue through which the device library calls the host. A wave pops a packet from a stack of free ones, fills in a
 * service's number and eight qwords for each lane, pushes it on a stack of ready ones and raises an interrupt. It then
 * waits for a flag in the packet to clear, and reads its answers from where it wrote. So an interrupt is served at once.
 */
import { HOSTCALL_ADDRESS } from "../machine/address-map.ts";
import { lazyRegion } from "../machine/memory.ts";
import { MAX_LANES } from "../machine/wave.ts";

/** Answers one lane, by writing over its qwords. */
export type Serve = (service: number, qwords: BigUint64Array, lane: number) => void;

/** No work-group has more waves, and each holds one packet at a time. */
const PACKETS = 32;
const LANE_QWORDS = 8;
const PAYLOAD_BYTES = 8 * LANE_QWORDS * MAX_LANES;

/** Offsets of fields, and `size` of a whole record. */
const Queue = { headers: 0, payloads: 8, doorbell: 16, free: 24, ready: 32, indexMask: 40 };
const Header = { next: 0, lanes: 8, service: 16, control: 20, size: 24 };
const Signal = { mailbox: 16 };
/** Where each part is in the region. */
const Part = { signal: 64, mailbox: 128, headers: 256, payloads: 4096 };

function layOut(view: DataView): void {
  const set = (at: number, value: number): void => {
    view.setBigUint64(at, BigInt(value), true);
  };
  set(Queue.headers, HOSTCALL_ADDRESS + Part.headers);
  set(Queue.payloads, HOSTCALL_ADDRESS + Part.payloads);
  set(Queue.doorbell, HOSTCALL_ADDRESS + Part.signal);
  set(Queue.indexMask, PACKETS - 1);
  // A wave raises an interrupt only if the signal has a mailbox.
  set(Part.signal + Signal.mailbox, HOSTCALL_ADDRESS + Part.mailbox);
  // A link is an index with a tag above it. The tag keeps the first packet from being zero, which ends a stack.
  set(Queue.free, PACKETS);
  for (let index = 1; index < PACKETS; index++)
    set(Part.headers + (index - 1) * Header.size + Header.next, PACKETS + index);
}

export class Hostcalls {
  readonly region = lazyRegion(
    "the queue of host calls",
    HOSTCALL_ADDRESS,
    Part.payloads + PACKETS * PAYLOAD_BYTES,
    layOut,
  );

  serveReady(serve: Serve): void {
    const { view } = this.region;
    const ready: number[] = [];
    // The count ends a list that a stray store has made a loop.
    for (let link = view.getBigUint64(Queue.ready, true); link !== 0n && ready.length < PACKETS;) {
      const index = Number(link % BigInt(PACKETS));
      ready.unshift(index);
      link = view.getBigUint64(Part.headers + index * Header.size + Header.next, true);
    }
    view.setBigUint64(Queue.ready, 0n, true);
    for (const index of ready) {
      const header = Part.headers + index * Header.size;
      const [service, lanes] = [
        view.getUint32(header + Header.service, true),
        view.getBigUint64(header + Header.lanes, true),
      ];
      const payload = new BigUint64Array(view.buffer, Part.payloads + index * PAYLOAD_BYTES);
      for (let lane = 0; lane < MAX_LANES; lane++) {
        if ((lanes >> BigInt(lane)) & 1n)
          serve(service, payload.subarray(lane * LANE_QWORDS, (lane + 1) * LANE_QWORDS), lane);
      }
      view.setUint32(header + Header.control, 0, true);
    }
  }
}
