-- Every change to a run, as one atomic call. ARGV[1] names the operation and ARGV[2] is its JSON.
local index, run, queue, seen, tasks, ranks, leases, strikes, dead, counts, workers, pushed = unpack(KEYS)
local run_keys = {run, queue, seen, tasks, ranks, leases, strikes, dead, counts, workers}
local call = cjson.decode(ARGV[2])
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
-- A rank orders by priority, then by arrival, within the 53 bits that a score holds exactly.
local PRIORITY = 2 ^ 32

local function field(name) return redis.call('HGET', run, name) end

local function add_counts(more)
  for name, value in pairs(more) do redis.call('HINCRBY', counts, name, value) end
end

local function offer(offered)
  for _, task in ipairs(offered) do
    if redis.call('SADD', seen, task[1]) == 1 then
      local arrival = redis.call('HINCRBY', run, 'arrivals', 1)
      if call.max_queued and arrival > call.max_queued then
        add_counts({pages_left = 1})
      else
        local rank = arrival - task[2] * PRIORITY
        redis.call('HSET', tasks, task[1], task[3])
        redis.call('HSET', ranks, task[1], rank)
        redis.call('ZADD', queue, rank, task[1])
      end
    end
  end
end

local function requeue(key)
  redis.call('HDEL', leases, key)
  redis.call('ZADD', queue, redis.call('HGET', ranks, key), key)
end

local function bury(key, cause)
  redis.call('HDEL', leases, key)
  redis.call('HSET', dead, key, cause)
  redis.call('HSET', run, 'last_failure', cause)
end

local function each_lease_of(worker, act)
  local all = redis.call('HGETALL', leases)
  for i = 1, #all, 2 do
    if all[i + 1] == worker then act(all[i]) end
  end
end

local function strike(key)
  if redis.call('HINCRBY', strikes, key, 1) < call.max_strikes then return requeue(key) end
  bury(key, call.killer:format(key))
end

local function salvage()
  for _, worker in ipairs(call.gone or {}) do redis.call('ZADD', workers, 'XX', 0, worker) end
  for _, worker in ipairs(redis.call('ZRANGEBYSCORE', workers, 0, now)) do
    each_lease_of(worker, strike)
    redis.call('ZREM', workers, worker)
  end
end

local function renew()
  -- When nobody could reach Redis, nobody's silence is a sign of death.
  if redis.call('ZSCORE', workers, call.worker) and now - field('touched') > call.lease / 2 then
    for _, worker in ipairs(redis.call('ZRANGE', workers, 0, -1)) do
      redis.call('ZADD', workers, now + call.lease, worker)
    end
  end
  redis.call('ZADD', workers, now + call.lease, call.worker)
  redis.call('HSET', run, 'touched', now)
  salvage()
end

local function expire_in(seconds)
  for _, key in ipairs(run_keys) do redis.call('EXPIRE', key, seconds) end
end

local function acknowledge(key, follow_ups, more)
  if redis.call('HDEL', tasks, key) == 0 then return end
  redis.call('HSET', run, 'active_at', call.active_at)
  redis.call('HDEL', ranks, key)
  redis.call('HDEL', strikes, key)
  if redis.call('HDEL', leases, key) == 0 then
    redis.call('ZREM', queue, key)
    redis.call('HDEL', dead, key)
  end
  offer(follow_ups)
  add_counts(more)
end

local function lease(wanted)
  local granted = {}
  if wanted == 0 then return granted end
  local next = redis.call('ZRANGE', queue, 0, wanted - 1, 'WITHSCORES')
  for i = 1, #next, 2 do
    local key, priority = next[i], -math.floor(next[i + 1] / PRIORITY)
    if call.by_level then
      if redis.call('HLEN', leases) == 0 then redis.call('HSET', run, 'level', priority) end
      if priority < tonumber(field('level')) then break end
    end
    redis.call('ZREM', queue, key)
    redis.call('HSET', leases, key, call.worker)
    local against = tonumber(redis.call('HGET', strikes, key)) or 0
    granted[#granted + 1] = {key, priority, redis.call('HGET', tasks, key), against}
  end
  return granted
end

local function depth()
  local sums, all = {}, redis.call('HGETALL', counts)
  for i = 1, #all, 2 do sums[all[i]] = tonumber(all[i + 1]) end
  return {
    queued = redis.call('ZCARD', queue), leased = redis.call('HLEN', leases), dead = redis.call('HLEN', dead),
    last_failure = field('last_failure') or '', counts = sums,
  }
end

local operations = {}

function operations.create()
  if (redis.call('HGET', index, call.checkpoint_id) or '') ~= call.replacing then return false end
  if call.pushed and not redis.call('LPOS', pushed, call.pushed) then return 'withdrawn' end
  redis.call('HSET', index, call.checkpoint_id, call.name)
  redis.call('HSET', run, 'header', call.header, 'active_at', call.active_at)
  offer(call.seeds)
  renew()
  expire_in(call.keep)
  return true
end

function operations.drop()
  redis.call('DEL', unpack(run_keys))
  return true
end

function operations.join()
  if not field('header') or redis.call('HGET', index, call.checkpoint_id) ~= call.name then return false end
  if redis.call('HDEL', run, 'result', 'stopped') > 0 then
    for _, key in ipairs(redis.call('HKEYS', dead)) do
      requeue(key)
      redis.call('HDEL', strikes, key)
    end
    redis.call('DEL', dead)
    redis.call('HDEL', run, 'recorder')
  end
  renew()
  return true
end

function operations.exchange()
  if not field('header') then return {gone = redis.call('HEXISTS', index, call.checkpoint_id) == 1} end
  if field('result') then return {result = field('result'), depth = depth()} end
  renew()
  local function mine(key) return redis.call('HGET', leases, key) == call.worker end
  for _, done in ipairs(call.done) do acknowledge(unpack(done)) end
  for _, failure in ipairs(call.failed) do
    if mine(failure[1]) then bury(unpack(failure)) end
  end
  for _, key in ipairs(call.returned) do
    if mine(key) then requeue(key) end
  end
  if call.holds_nothing then each_lease_of(call.worker, requeue) end
  offer(call.added)
  add_counts(call.counts)
  local answer = {tasks = lease(call.wanted)}
  answer.depth = depth()
  if answer.depth.queued + answer.depth.leased == 0 then
    if not redis.call('ZSCORE', workers, field('recorder') or '') then
      redis.call('HSET', run, 'recorder', call.worker)
    end
    answer.must_record = field('recorder') == call.worker
  end
  expire_in(call.keep)
  return answer
end

function operations.finish()
  if not field('header') then return false end
  redis.call('HSET', run, 'result', call.result)
  if call.is_finished then
    redis.call('HSET', run, 'is_finished', 1)
    if redis.call('HGET', index, call.checkpoint_id) == call.name then
      redis.call('HDEL', index, call.checkpoint_id)
    end
    if call.pushed then redis.call('LREM', pushed, 0, call.pushed) end
    -- The last worker to leave deletes them sooner.
    expire_in(600)
  end
  return true
end

function operations.leave()
  if not field('header') then return false end
  each_lease_of(call.worker, requeue)
  redis.call('ZREM', workers, call.worker)
  salvage()
  if redis.call('ZCARD', workers) > 0 then return false end
  if field('is_finished') then return not operations.drop() end
  redis.call('HSET', run, 'stopped', 1)
  return not field('result')
end

function operations.describe()
  return {
    header = field('header'), active_at = tonumber(field('active_at')), depth = depth(),
    workers = redis.call('ZCOUNT', workers, now, '+inf'), dead_letters = redis.call('HVALS', dead),
  }
end

return cjson.encode(operations[ARGV[1]]())
