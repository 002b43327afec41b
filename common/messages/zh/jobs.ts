import type { jobs as english } from '../en/jobs.ts';
import { bytes, clock, dateAndTime, duration, fileName, list, number } from '../format.ts';
import { fleet } from './features/fleet.ts';
import { count, entities, spaced } from './words.ts';

export const jobs: typeof english = {
  states: {
    queued: '排队中',
    running: '运行中',
    pausing: '正在暂停',
    paused: '已暂停',
    done: '已完成',
    cancelled: '已取消',
    failed: '失败',
  },

  title({ type, file = '', kind, toKind }) {
    return {
      upload: `${fileName(file)} → ${kind}`,
      download: `${kind} → ${fileName(file)}`,
      copy: `复制 ${kind}${toKind ? ` → ${toKind}` : ''}`,
      delete: `从 ${kind} 中删除`,
      undo: `撤销对 ${kind} 的更改`,
      verify: `校验 ${kind}`,
    }[type];
  },

  outcomes: {
    upload: ['已写入', '已跳过', '被拒绝'],
    download: ['已写入', '已跳过', '被拒绝'],
    copy: ['已写入', '已跳过', '被拒绝'],
    delete: ['已删除', '已跳过', '被拒绝'],
    undo: ['已撤销', '已是原状', '未作改动'],
    verify: ['已写入', '一致', '缺失或不一致'],
  },

  totals({ type, totals: { read, written, skipped, rejected, pending }, tallies: { deleted } }) {
    const parts = [written, skipped, rejected]
      .map((amount, at) => `${jobs.outcomes[type][at]!} ${number(amount)}`)
      .slice(type === 'verify' ? 1 : 0);
    if (pending > 0) parts.push(`待处理 ${number(pending)}`);
    return `已读取 ${number(read)}，${parts.join('，')}${deleted > 0 ? `；已删除 ${number(deleted)}` : ''}`;
  },

  comparison: (found) =>
    `新增 ${number(found.new)} 个，有变化 ${number(found.changed)} 个，无变化 ${number(found.unchanged)} 个。`,
  dropped: (dropped) =>
    `替换将丢弃以下属性：${list(dropped.map(({ property, entities: from }) => `${property}（${entities(from)}）`))}。`,
  missing: ({ missing, stored }) => `已存储的 ${entities(stored)}中，有 ${number(missing)} 个不在文件中。`,

  targetTypes: { sandbox: '沙盒', emulator: '模拟器', cloud: 'Google Cloud' },

  targetName(target) {
    if (target.type === 'sandbox') return '沙盒';
    return target.type === 'cloud'
      ? `Google Cloud 项目 ${target.project}`
      : `模拟器 ${target.address} 上的项目 ${target.project}`;
  },

  shortTargetName: (target) => (target.type === 'sandbox' ? '沙盒' : target.project),

  place: ({ database, namespace }) =>
    `${database ? `数据库 ${database}` : '默认数据库'} · ${namespace ? `命名空间 ${namespace}` : '默认命名空间'}`,

  limitedBy: {
    ramp: '受限于 Google 的逐步提速规则',
    rate: '受限于您设置的实体速率上限',
    daily: '受限于您设置的每日写入上限',
    bandwidth: '受限于您设置的带宽上限',
    line: '受限于网速',
    latency: '受限于与服务器的距离',
    server: '受限于存储的处理速度',
    computer: '受限于本机性能',
  },

  hold(hold) {
    switch (hold.by) {
      case 'ramp':
        return spaced`按逐步提速规则限制为每秒 ${number(hold.rate)} 个；${duration(hold.inSeconds)}后升至 ${number(hold.nextRate)} 个。`;
      case 'rate':
        return `按您设置的上限限制为每秒 ${number(hold.rate)} 个。`;
      case 'bandwidth':
        return `按您设置的上限限制为每秒 ${bytes(hold.bytes)}。`;
      case 'daily':
        return `今天的 ${count(hold.writes, '次写入')}已用完。任务将于 ${dateAndTime(hold.until)} 自动继续。`;
      case 'network':
        return `自 ${clock(hold.since)} 起一直无法连通。正在等待网络恢复。`;
      case 'contention':
        return `因争用而限速：${count(hold.groups, '个实体组')}已降至每秒提交一次，其他行照常进行。`;
      case 'earlierCommits':
        return `等待至 ${clock(hold.until, true)}，以防先前任务中未获响应的提交仍会生效。`;
      case 'pushback':
        return '已限速：Datastore 正在限流，因此减少了并发请求。';
      case 'server':
        return '正以网络和存储允许的最快速度运行。';
      case 'computer':
        return '正以本机能达到的最快速度运行。';
      case 'workers':
        return fleet.waitingForWorker(hold.refusals);
      case 'redis':
        return fleet.waitingForRedis(hold.redis, hold.since);
      case 'fleet':
        return fleet.atWorkersPace;
      case 'queue':
        return '正在等待其他任务完成。';
      case 'starting':
        return '正在启动。';
      case 'finishing':
        return '即将完成。';
    }
  },

  rejectedAt: (line) => `第 ${number(line)} 行`,
};
