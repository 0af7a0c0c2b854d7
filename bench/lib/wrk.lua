-- Posts one call with ids that go round, and counts the replies that differ from the right one in more than the id.
-- Its arguments: a folder with the text before and after the id of each, and the first id.

-- Servers that route replies by id need the ids in flight to differ.
local RING = 4096
local requests, turn, firstId, idLength, before, after = {}, 0
wrong, sample = 0, ""

function init(args)
  local function read(name)
    local file = assert(io.open(args[1] .. "/" .. name, "rb"))
    local text = file:read("*a")
    file:close()
    return text
  end
  firstId, idLength = tonumber(args[2]), #args[2]
  before, after = read("reply-before"), read("reply-after")
  local head, tail = read("request-before"), read("request-after")
  for index = 0, RING - 1 do
    requests[index] = wrk.format("POST", nil, nil, head .. (firstId + index) .. tail)
  end
end

function request()
  turn = (turn + 1) % RING
  return requests[turn]
end

function response(status, _, body)
  local id = tonumber(body:sub(#before + 1, #before + idLength))
  local isRight = status == 200 and id and requests[id - firstId]
    and body:sub(1, #before) == before and body:sub(#before + idLength + 1) == after
  if not isRight then
    wrong, sample = wrong + 1, status .. " " .. body:sub(1, 500)
  end
end

local onlyThread

function setup(thread)
  onlyThread = thread
end

function done(summary)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write
  io.write(string.format("result %d %d %d %d %s\n",
    summary.requests, summary.duration, lost, onlyThread:get("wrong"), onlyThread:get("sample")))
end
