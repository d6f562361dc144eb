package io.batchgate.admin.pages;

import io.batchgate.admin.requests.BoardFilter;
import io.batchgate.admin.view.Night;
import io.batchgate.admin.view.Page;
import io.batchgate.gateway.operations.desk.Board;
import io.batchgate.gateway.operations.desk.Desk;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The pages that show all feeds and jobs at once. */
@Controller
public class NightPages {
    private static final int ALERTS_SHOWN = 200;

    private final Desk desk;

    public record BoardPage(Board board, Board.Query query, List<String> systems) {}

    NightPages(Desk desk) {
        this.desk = desk;
    }

    @GetMapping("/")
    ResponseEntity<String> tonight(@RequestParam @Nullable LocalDate date, Page page) {
        boolean empty = desk.settings().feeds().all().isEmpty();
        return page.render("tonight", new Night(desk.tonight(date), date != null, empty));
    }

    @GetMapping("/board")
    ResponseEntity<String> board(BoardFilter filter, Page page) {
        Board.Query query = filter.query();
        List<String> systems =
                desk.settings().systems().keySet().stream().sorted().toList();
        return page.render("board", new BoardPage(desk.board(query), query, systems));
    }

    @GetMapping("/transfers")
    ResponseEntity<String> transfers(Page page) {
        return page.render("transfers", desk.transfers());
    }

    @GetMapping("/systems")
    ResponseEntity<String> systems(Page page) {
        return page.render("systems", desk.parties());
    }

    @GetMapping("/alerts")
    ResponseEntity<String> alerts(Page page) {
        return page.render("alerts", desk.alerts(ALERTS_SHOWN));
    }
}
