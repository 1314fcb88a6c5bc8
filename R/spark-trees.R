# Trees on Spark. Each task bins its share of the rows once, and stays alive while all trees grow. The tasks and the
# driver form a gang: all run the same learner, and the driver merges what they find at each step.

seconds_to_gather <- 600
most_tree_attempts <- 4

# The shares, which must all have a slot at once. NULL if the driver is to grow the trees.
gang_shares <- function(plan) if (is_for_executors(plan)) shares_of(plan$input, task_slots(plan$input$spread$cluster))

# Starts the tasks, and returns them with the driver's `gang`. `survey` is the pass that counted the shares' rows.
start_gang <- function(data, binning, survey) {
  plan <- data$plan
  job <- plan$input$job
  hub <- open_hub(job, plan$input$spread$cluster)
  kept <- vapply(survey$shares, function(share) share$kept, 0)
  ranked <- function(share, rank, before) c(share, list(rank = rank, rows_before = before))
  shares <- Map(ranked, plan$shares, seq_along(kept), cumsum(kept) - kept)
  member <- share_worker(job, plan, gang_member(job, hub, data$columns, binning))
  tasks <- start_share_tasks(job, plan$input, member, shares)
  job$gang <- list(tasks = tasks)
  gathering <- unwrap(rs_gather_gang(job$id, hub$id, length(shares), seconds_to_gather))
  job$gang$id <- await(job, gathering, check = function() {
    if (sparklyr::invoke(tasks$future, "isDone")) task_values(job, tasks)
  })
}

gang_member <- function(job, hub, columns, binning) {
  function(plan, share) {
    gang <- unwrap(rs_join_gang(job$id, hub, share$rank))
    store <- binned_store(list(plan = plan, columns = columns), binning, gang, share$rows_before)
    orders <- unserialize(announced(job, gang, raw()))
    await(job, unwrap(rs_grow_trees(job$id, store, orders$learning, orders$settings, orders$parms)))
    NULL
  }
}

# The driver's `bytes`, in every process of the gang.
announced <- function(job, gang, bytes) {
  unwrap(rs_take_bytes(job$id, await(job, unwrap(rs_announce(job$id, gang, bytes)))))
}

# Returns `fit()`. A gang that loses a member starts again, as that member's sums can't be had any more.
despite_lost_members <- function(job, fit) {
  for (attempt in seq_len(most_tree_attempts)) {
    found <- tryCatch(fit(), rxscale_error_lost = identity)
    if (!is.null(job$gang)) disband(job)
    if (!inherits(found, "rxscale_error_lost")) {
      return(found)
    }
  }
  stop(found)
}

# A member's own error is raised here.
disband <- function(job) {
  tasks <- job$gang$tasks
  release(job, job$gang$id)
  job$gang <- NULL
  tryCatch(task_values(job, tasks), rxscale_error_lost = function(problem) NULL)
}
