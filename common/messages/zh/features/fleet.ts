import type * as english from '../../en/features/fleet.ts';
import { clock, number } from '../../format.ts';
import { spaced } from '../words.ts';

export const fleetProblems: typeof english.fleetProblems = {
  badRedis: () => '这不是 Redis 的地址。请写成 redis://主机:端口，使用 TLS 时写成 rediss://主机:端口。',
  redisUnreachable: ({ redis, detail }) =>
    `无法连接 ${redis} 上的 Redis（${detail}）。请检查地址，并确认它正在运行。任务不会丢失任何数据，用不用工作节点都可以继续。`,
  redisLost: ({ redis, detail }) => `与 ${redis} 上的 Redis 的连接已断开（${detail}）。任务将按其记录继续。`,
  redisRefused: ({ redis, detail }) =>
    `${redis} 上的 Redis 拒绝了请求，或不受信任（${detail}）。请检查密码、证书和 Redis 的可用内存。`,
  twoServices: ({ job }) =>
    `这次复制跨越两个服务，而工作节点只能访问启动时指定的那一个。请不使用工作节点继续任务 ${job}。`,
  workerLacksHooks: ({ worker }) =>
    spaced`工作节点${worker}没有此任务的钩子。请用同一文件的副本（--hooks FILE）和相同的 --hook-options 启动每个工作节点，然后继续任务。`,
  outsideTarget: ({ worker }) =>
    spaced`工作节点${worker}被要求写入其启动时指定的项目、数据库和命名空间之外的位置，已拒绝。请不使用工作节点运行此任务。`,
  killsWorkers: ({ count }) =>
    `工作节点在同一个数据块上退出或卡住了 ${number(count)} 次。请为它们增加内存，或不使用工作节点继续任务。`,
};

const refusal: typeof english.fleet.refusal = ({ worker, over, has, needs }) =>
  over === 'version'
    ? spaced`工作节点${worker}的 Longshore 版本是${has}，而任务需要${needs}。`
    : spaced`工作节点${worker}是为${has}启动的，而任务的目标是${needs}。`;

export const fleet: typeof english.fleet = {
  expectedUrl:
    '应为 redis://主机:端口，使用 TLS 时为 rediss://主机:端口。密码写作 redis://:密码@主机:端口，其中的标点须作百分号编码',
  help: {
    command: '作为工作节点，处理交给某个 Redis 的任务',
    heading: '工作节点：',
    redis: '把任务交给此 Redis 上的工作节点',
    workerRedis: 'redis://主机:端口，使用 TLS 时为 rediss://；密码可放在 LONGSHORE_REDIS_PASSWORD 中',
    name: '此工作节点在任务中显示的名称（默认：主机名和进程 ID）',
  },

  refusal,
  waitingForWorker: (refusals) => `正在等待工作节点。${refusals.map(refusal).join('')}`,
  waitingForRedis: (redis, since) => `${redis} 上的 Redis 自 ${clock(since)} 起没有响应。正在等待，数据不会丢失。`,
  atWorkersPace: '已达到工作节点及其线路所允许的最快速度。',
  handingOver: (redis) => `正在把任务交给 ${redis} 上的工作节点。预计时间未考虑工作节点。`,
  workers: (amount) => `${number(amount)} 个工作节点`,
  resumeOnWorkers: (redis) => `加上 --redis ${redis} 可继续使用工作节点，而不是在本机运行。`,

  ready: (name, target, place, redis) => spaced`工作节点${name}已就绪，从${redis}接收针对${target}（${place}）的任务。`,
  reconnecting: '与 Redis 的连接已断开，正在重试。',
  joined: (job) => `正在处理任务 ${job}。`,
  left: (job) => `已停止处理任务 ${job}。`,
  refusedJob: (job, why) => `拒绝任务 ${job}。${refusal(why)}`,
  leaving: '正在完成手头的工作，随后退出。',

  window: {
    runOnWorkers: '在工作节点上运行',
    address: 'Redis 地址',
    password: 'Redis 密码',
    passwordNote: '密码（可选，不会保存）',
    rate: (rate) => `每秒 ${rate} 个`,
    heading: '工作节点',
    withoutWorkers: '按不使用工作节点估算',
    refuses: '拒绝此任务',
  },
};
