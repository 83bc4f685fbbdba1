-- DuckDB queries to start from: duckdb < scripts/queries.sql
-- They see finished jobs only. For another run folder, change the next two lines.
CREATE VIEW episodes AS FROM 'runs/lander/episodes/*.parquet';
CREATE VIEW evals AS FROM 'runs/lander/evals/*.parquet';

-- Each job's score: the mean return of its last evaluation. For a grid without eval_episodes, remove the
-- view evals, and take the last 20 episodes here, as `sweep best --training` does:
--   FROM (FROM episodes QUALIFY row_number() OVER (PARTITION BY job_id ORDER BY episode DESC) <= 20)
CREATE VIEW jobs AS
SELECT job_id, config_id, label, seed, reg, gamma, max_nystrom, capacity, params,
       avg(episode_return) AS score, avg(success::INTEGER) AS success_rate
FROM (FROM evals QUALIFY after_steps = max(after_steps) OVER (PARTITION BY job_id))
GROUP BY ALL;

-- Configs by the interquartile mean of their seeds' scores, as in `sweep best`.
SELECT config_id, label, reg, gamma, max_nystrom, capacity, seeds,
       avg(score) FILTER (place > seeds // 4 AND place <= seeds - seeds // 4) AS score,
       avg(success_rate) AS success_rate
FROM (SELECT *, row_number() OVER (PARTITION BY config_id ORDER BY score) AS place,
             count(*) OVER (PARTITION BY config_id) AS seeds
      FROM jobs)
GROUP BY ALL
ORDER BY score DESC;

-- The best single jobs, to pass to `sweep replay`. Any parameter can be had from the JSON.
SELECT job_id, label, seed, (params ->> '$."env.gravity"')::DOUBLE AS gravity, score
FROM jobs
ORDER BY score DESC
LIMIT 5;

-- Each config's training time per job.
SELECT config_id, label, sum(train_seconds) / count(DISTINCT job_id) AS train_seconds
FROM episodes
GROUP BY ALL
ORDER BY train_seconds;

-- Learning curves, in steps of ten episodes.
SELECT label, episode // 10 * 10 AS from_episode, avg(episode_return) AS mean_return
FROM episodes
GROUP BY ALL
ORDER BY ALL;
