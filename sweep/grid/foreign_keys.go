package grid

import (
	"maps"
	"slices"
	"strings"

	"rlsweep/results/words"
)

// counterpart is what a grid has in place of another tool's setting.
type counterpart struct {
	Key    string // ours, if there is one
	Advice string // begins with Key
}

const (
	seedsAdvice = "seeds, at the top of the file"
	noSuchThing = "the built-in agents have nothing like it; remove it, or sweep your own trainer with agent: command"
)

// counterparts answers the names of the CodPy book, Stable-Baselines3, the RL Zoo,
// CleanRL, W&B and habit. Each line has advice, and the names that it answers.
var counterparts = byName(map[string]string{
	"episodes":          "num_games n_episodes num_episodes total_episodes",
	seedsAdvice:         "num_repeats seed n_seeds num_seeds",
	"max_steps":         "max_game max_episode_steps",
	"max_train_seconds": "max_time",
	"capacity":          "max_size buffer_size",
	"max_nystrom":       "n_batch",
	"env":               "environment env_id gym_id env_name",
	"agent":             "algorithm algo",
	"label":             "exp_name",
	"gamma":             "discount discount_factor",
	"envs":              "n_envs num_envs",
	"epochs":            "n_epochs update_epochs",
	"clip":              "clip_range clip_coef",
	"value_weight":      "vf_coef",
	"target_rate":       "tau",
	"eps_start":         "exploration_initial_eps start_e",
	"eps_end":           "exploration_final_eps end_e",
	"eval_episodes":     "n_eval_episodes",
	"checkpoint":        "save_model",
	"log_std":           "log_std_init",

	"eps_start, with eps_end and eps_decay":           "eps_threshold epsilon",
	"normalize_advantages":                            "normalize_advantage norm_adv",
	"total_steps, which lets the last episode finish": "total_timesteps n_timesteps timesteps",
	"lr (kernel-ac, kernel-pg and kernel-hjb have step, and kernel-q has no learning rate)":                          "learning_rate",
	"rollout_steps, the steps in each environment between updates (dqn has no n-step return)":                        "n_steps num_steps",
	"batch_size, a minibatch's size: envs × rollout_steps ÷ the number of minibatches":                               "num_minibatches nminibatches",
	"batch_size, which here is the minibatch":                                                                        "minibatch_size",
	"entropy_weight (sac has temperature, with learn_temperature: true for auto)":                                    "ent_coef",
	"train_every, in steps of all envs together (train_freq × n_envs)":                                               "train_freq train_frequency",
	"target_every, with target_rate: 1 for a full copy":                                                              "target_update_interval target_network_frequency",
	"eps_steps, in steps (the fraction × total_steps), with eps_schedule: linear (the kernel agents have eps_decay)": "exploration_fraction",
	"hidden, like 64x64": "net_arch hidden_sizes",
	"hidden, activation, init and log_std, each a key of its own":                              "policy_kwargs",
	"activation, like tanh or relu":                                                            "activation_fn",
	"init, with orthogonal for true":                                                           "ortho_init",
	"adam_epsilon and weight_decay; the optimiser is always Adam":                              "optimizer_kwargs optimizer_class rms_prop_eps use_rms_prop",
	"eval_every_steps, in steps of all envs together (eval_freq × n_envs), with eval_episodes": "eval_freq",
	"checkpoint_every, which counts episodes, not steps":                                       "save_freq",
	"returns, with gae or monte_carlo":                                                         "gae",
	"env.NAME for each option, like env.gravity":                                               "env_kwargs",
	"env.wrappers, with an env like gym:Pendulum-v1":                                           "env_wrapper wrapper_class frame_stack",
	"params": "parameters hyperparameters hyperparams",
	"search, like search: {method: random, configs: 32}": "method run_cap n_trials num_samples",
	"halving": "early_terminate pruner",
	"command, under params, with agent: command":                                   "program",
	"lr_schedule, with linear for true":                                            "anneal_lr",
	"normalize_observations and normalize_rewards, which ppo has; both clip at 10": "normalize normalize_kwargs",
	"normalize_observations":                                                       "norm_obs normalize_obs normalize_observation",
	"normalize_rewards":                                                            "norm_reward normalize_reward",
	"target_entropy_per_dim, the target ÷ the action's dimensions; auto is -1":     "target_entropy",
	"temperature, with learn_temperature: false to keep it fixed":                  "alpha",
	"learn_temperature":                                                            "autotune",
	"lr":                                                                           "policy_lr actor_lr",
	"value_lr":                                                                     "q_lr critic_lr",
	noSuchThing: "policy clip_range_vf clip_vloss use_sde sde_sample_freq use_sde_at_warmup vec_env_wrapper callback " +
		"optimize_memory_usage replay_buffer_class replay_buffer_kwargs rollout_buffer_class rollout_buffer_kwargs stats_window_size " +
		"tensorboard_log verbose device cuda torch_deterministic track wandb_project_name wandb_entity capture_video upload_model hf_entity " +
		"action_noise noise_type noise_std exploration_noise policy_noise noise_clip policy_frequency policy_delay target_policy_noise " +
		"target_noise_clip n_critics n_atoms v_min v_max num_iterations share_features_extractor " +
		"log_interval tb_log_name progress_bar reset_num_timesteps monitor_dir vec_env_cls features_extractor_class features_extractor_kwargs normalize_images squash_output",
})

func byName(namesOf map[string]string) map[string]counterpart {
	all := map[string]counterpart{}
	for advice, names := range namesOf {
		c := counterpart{Advice: advice}
		if advice != noSuchThing {
			c.Key = strings.TrimSuffix(strings.Fields(advice)[0], ",")
		}
		for name := range strings.FieldsSeq(names) {
			all[name] = c
		}
	}
	return all
}

// counterpartOf looks up a key of another tool's, which may be nested or spelt as a flag.
func counterpartOf(key string) (counterpart, bool) {
	parts := strings.Split(strings.ReplaceAll(strings.ToLower(strings.TrimLeft(key, "-+")), "-", "_"), ".")
	if parts[0] == "policy_kwargs" && len(parts) > 1 && counterparts[parts[1]].Key != "" {
		parts = parts[1:]
	}
	c, ok := counterparts[parts[0]]
	return c, ok
}

// misspeltCounterpart looks up a key that is nearer to one of another tool's than to any of ours.
func misspeltCounterpart(key string, ours []string) (counterpart, bool) {
	nearest, _ := words.Nearest(key, slices.Concat(ours, slices.Sorted(maps.Keys(counterparts))))
	c, ok := counterparts[nearest]
	return c, ok && c.Key != "" && len(key) > 2 // two letters are near too many names
}
