from platformdirs import user_cache_path


def test_tests_keep_out_of_the_users_cache(tmp_path_factory):
    assert user_cache_path("spirv-ls", appauthor=False).is_relative_to(tmp_path_factory.getbasetemp())
